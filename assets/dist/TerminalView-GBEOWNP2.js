import{a}from"./chunk-CYVKQ43R.js";import"./chunk-GXCTT6E6.js";import"./chunk-4IBT6HRX.js";export{a as default};
