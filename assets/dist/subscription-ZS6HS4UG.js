//# allFunctionsCalledOnLoad
import{a,b,c,d,e}from"./chunk-3P4HZ65Z.js";import"./chunk-LC5IUO5X.js";import"./chunk-OQCNBEYF.js";import"./chunk-YKOE7QOE.js";export{b as obstacle,a as readPush,e as renew,d as turnOff,c as turnOn};
//85624f6fd46ba1e8
