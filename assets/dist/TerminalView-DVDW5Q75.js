import{a}from"./chunk-WJIF4PYA.js";import"./chunk-LV3KURNA.js";import"./chunk-R2EBWEGS.js";export{a as default};
