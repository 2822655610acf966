//# allFunctionsCalledOnLoad
import{i as a,j as b}from"./chunk-KQROGOPY.js";import"./chunk-3CZFLLDM.js";import"./chunk-IDQ56PFR.js";import"./chunk-OQCNBEYF.js";import"./chunk-YKOE7QOE.js";export{b as importGuidelines,a as review};
//85624f6fd46ba1e8
