//# allFunctionsCalledOnLoad
import{a,b,c,d,e}from"./chunk-AQ3635TZ.js";import"./chunk-CDZS2WYU.js";import"./chunk-7AFTJ7KU.js";import"./chunk-IYBSZ7C5.js";export{b as obstacle,a as readPush,e as renew,d as turnOff,c as turnOn};
