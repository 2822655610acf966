//# allFunctionsCalledOnLoad
import{i as a,j as b}from"./chunk-RVANVWOR.js";import"./chunk-FGKE5CKI.js";import"./chunk-IDQ56PFR.js";import"./chunk-2PGZQXTX.js";import"./chunk-YKOE7QOE.js";export{b as importGuidelines,a as review};
//85624f6fd46ba1e8
