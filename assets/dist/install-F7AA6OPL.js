//# allFunctionsCalledOnLoad
import{a,b}from"./chunk-LC5IUO5X.js";import"./chunk-OQCNBEYF.js";import"./chunk-YKOE7QOE.js";export{b as installWorker,a as registerWorker};
//85624f6fd46ba1e8
