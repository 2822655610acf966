//# allFunctionsCalledOnLoad
import{pa as s,s as n,t as i}from"./chunk-2PGZQXTX.js";function a(){let{data:r}=s(()=>i(n.GET("/api/config")),[],"config");return{get:e=>r?.find(t=>t.key===e)?.value,set:(e,t)=>n.PUT("/api/config/{key}",{params:{path:{key:e}},body:{value:t}})}}export{a};
//85624f6fd46ba1e8
