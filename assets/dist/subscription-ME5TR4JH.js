import{a,b,c,d,e}from"./chunk-B5XHFI2H.js";import"./chunk-EQXW23BO.js";import"./chunk-GXCTT6E6.js";import"./chunk-4IBT6HRX.js";export{b as obstacle,a as readPush,e as renew,d as turnOff,c as turnOn};
