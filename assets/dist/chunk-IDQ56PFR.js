//# allFunctionsCalledOnLoad
import{f as a,k as e}from"./chunk-YKOE7QOE.js";var o=new CSSStyleSheet;o.replaceSync(`.hidden-character{margin:0 1px;padding:0 3px;border-radius:4px;background:var(--danger);color:var(--bg);font:600 .6875rem var(--mono);white-space:nowrap}
`);document.adoptedStyleSheets.push(o);var c=/((?![\t\n ])[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;function p(t){return`U+${t.codePointAt(0)?.toString(16).toUpperCase().padStart(4,"0")}`}function i({text:t}){return e(a,{children:t.split(c).map((n,r)=>r%2?e("span",{class:"hidden-character",title:"A hidden character",children:p(n)},r):n)})}export{i as a};
//85624f6fd46ba1e8
