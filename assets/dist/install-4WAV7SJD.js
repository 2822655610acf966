//# allFunctionsCalledOnLoad
import{a,b}from"./chunk-JEBDFLDC.js";import"./chunk-2PGZQXTX.js";import"./chunk-YKOE7QOE.js";export{b as installWorker,a as registerWorker};
//85624f6fd46ba1e8
