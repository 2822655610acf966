import{a,b}from"./chunk-56ZCJNLX.js";import"./chunk-JVV2DQIV.js";import"./chunk-4IBT6HRX.js";export{b as installWorker,a as registerWorker};
