import{a}from"./chunk-7BKUMURY.js";import"./chunk-OGJVX5AV.js";import"./chunk-R2EBWEGS.js";export{a as default};
