import{a}from"./chunk-KE5I4RWL.js";import"./chunk-ODDBIZFG.js";import"./chunk-R2EBWEGS.js";export{a as default};
