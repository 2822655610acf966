//# allFunctionsCalledOnLoad
import{a,b}from"./chunk-CDZS2WYU.js";import"./chunk-7AFTJ7KU.js";import"./chunk-IYBSZ7C5.js";export{b as installWorker,a as registerWorker};
