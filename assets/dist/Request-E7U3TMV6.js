//# allFunctionsCalledOnLoad
import{a,b}from"./chunk-SRISOI6I.js";import"./chunk-CMUWJ2NH.js";import"./chunk-FODQCFRW.js";import"./chunk-ITEXF3IF.js";import"./chunk-7AFTJ7KU.js";import"./chunk-IYBSZ7C5.js";export{a as Asked,b as default};
