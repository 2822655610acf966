import{a}from"./chunk-7PBDIH3E.js";import"./chunk-JVV2DQIV.js";import"./chunk-4IBT6HRX.js";export{a as default};
