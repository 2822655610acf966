//# allFunctionsCalledOnLoad
import{a as n,b as r}from"./chunk-2PGZQXTX.js";import{k as o}from"./chunk-YKOE7QOE.js";function s(t){return new Date(t).toLocaleString(void 0,{dateStyle:"medium",timeStyle:"short"})}function u({until:t}){let[a,i]=n(Date.now());r(()=>{let m=setInterval(()=>i(Date.now()),1e3);return()=>clearInterval(m)},[]);let e=Math.max(0,Math.floor((t-a)/1e3));return o("span",{role:"timer",children:`${Math.floor(e/60)}:${String(e%60).padStart(2,"0")}`})}export{s as a,u as b};
//85624f6fd46ba1e8
