import{a}from"./chunk-WEL2PSPM.js";import"./chunk-P7POP6HP.js";import"./chunk-R2EBWEGS.js";export{a as default};
