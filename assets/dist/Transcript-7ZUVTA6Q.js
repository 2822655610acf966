//# allFunctionsCalledOnLoad
import{b as a}from"./chunk-ISISMYM6.js";import"./chunk-ERS5M4D4.js";import"./chunk-P3IGRTXV.js";import"./chunk-IBNLRX4W.js";import"./chunk-GEFT6N5P.js";import"./chunk-46ADZDWV.js";import"./chunk-3CZFLLDM.js";import"./chunk-IDQ56PFR.js";import"./chunk-OQCNBEYF.js";import"./chunk-YKOE7QOE.js";export{a as default};
//85624f6fd46ba1e8
