//# allFunctionsCalledOnLoad
import{b as a}from"./chunk-R75UIZ4F.js";import"./chunk-IBMLTEOJ.js";import"./chunk-GMEQLN2K.js";import"./chunk-DKG4W5NW.js";import"./chunk-SRISOI6I.js";import"./chunk-CMUWJ2NH.js";import"./chunk-FODQCFRW.js";import"./chunk-ITEXF3IF.js";import"./chunk-7AFTJ7KU.js";import"./chunk-IYBSZ7C5.js";export{a as default};
