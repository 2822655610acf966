//# allFunctionsCalledOnLoad
import{a,b}from"./chunk-RC5OXIIO.js";import"./chunk-YJR7YX2A.js";import"./chunk-FGKE5CKI.js";import"./chunk-IDQ56PFR.js";import"./chunk-2PGZQXTX.js";import"./chunk-YKOE7QOE.js";export{a as Asked,b as default};
//85624f6fd46ba1e8
