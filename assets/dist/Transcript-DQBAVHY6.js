//# allFunctionsCalledOnLoad
import{b as a}from"./chunk-MMPBX3QI.js";import"./chunk-IBMLTEOJ.js";import"./chunk-GMEQLN2K.js";import"./chunk-DKG4W5NW.js";import"./chunk-6UODJPDI.js";import"./chunk-CMUWJ2NH.js";import"./chunk-FODQCFRW.js";import"./chunk-ITEXF3IF.js";import"./chunk-7AFTJ7KU.js";import"./chunk-IYBSZ7C5.js";export{a as default};
