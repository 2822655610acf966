import{a,b,c,d,e}from"./chunk-UZMIRMKJ.js";import"./chunk-TQYWKG6P.js";import"./chunk-P7POP6HP.js";import"./chunk-R2EBWEGS.js";export{b as obstacle,a as readPush,e as renew,d as turnOff,c as turnOn};
