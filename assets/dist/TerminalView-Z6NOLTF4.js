//# allFunctionsCalledOnLoad
import{a}from"./chunk-E2ZKI6PA.js";import"./chunk-2PGZQXTX.js";import"./chunk-YKOE7QOE.js";export{a as default};
//85624f6fd46ba1e8
