//# allFunctionsCalledOnLoad
import{a as u}from"./chunk-E2ZKI6PA.js";import{a,ba as i,pa as c,qa as p,s as d,t as n,u as l}from"./chunk-2PGZQXTX.js";import{k as e}from"./chunk-YKOE7QOE.js";function h({tab:t}){let[o,m]=a(0),r=c(()=>n(d.POST("/api/tabs/{id}/terminal",l(t.id))),[t.id,o]),f=e("div",{class:"terminal-bar cluster",children:[e("span",{class:"grow muted",children:"The shell has ended."}),e(i,{onClick:()=>m(o+1),children:"New shell"})]});return e(p,{of:{...r,error:r.data?void 0:r.error},children:({id:s})=>e(u,{id:s,ended:f},s)})}export{h as default};
//85624f6fd46ba1e8
