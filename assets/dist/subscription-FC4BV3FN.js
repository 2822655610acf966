import{a,b,c,d,e}from"./chunk-MTW5KS5A.js";import"./chunk-56ZCJNLX.js";import"./chunk-JVV2DQIV.js";import"./chunk-4IBT6HRX.js";export{b as obstacle,a as readPush,e as renew,d as turnOff,c as turnOn};
