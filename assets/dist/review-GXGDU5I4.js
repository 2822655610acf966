//# allFunctionsCalledOnLoad
import{i as a,j as b}from"./chunk-ICKCKC6W.js";import"./chunk-FODQCFRW.js";import"./chunk-ITEXF3IF.js";import"./chunk-7AFTJ7KU.js";import"./chunk-IYBSZ7C5.js";export{b as importGuidelines,a as review};
