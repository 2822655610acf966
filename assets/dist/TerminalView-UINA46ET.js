//# allFunctionsCalledOnLoad
import{a}from"./chunk-RH4H7B2K.js";import"./chunk-OQCNBEYF.js";import"./chunk-YKOE7QOE.js";export{a as default};
//85624f6fd46ba1e8
