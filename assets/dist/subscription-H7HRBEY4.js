//# allFunctionsCalledOnLoad
import{a,b,c,d,e}from"./chunk-YDEX4UVX.js";import"./chunk-JEBDFLDC.js";import"./chunk-2PGZQXTX.js";import"./chunk-YKOE7QOE.js";export{b as obstacle,a as readPush,e as renew,d as turnOff,c as turnOn};
//85624f6fd46ba1e8
