//# allFunctionsCalledOnLoad
import{a,b}from"./chunk-GEFT6N5P.js";import"./chunk-46ADZDWV.js";import"./chunk-3CZFLLDM.js";import"./chunk-IDQ56PFR.js";import"./chunk-OQCNBEYF.js";import"./chunk-YKOE7QOE.js";export{a as Asked,b as default};
//85624f6fd46ba1e8
