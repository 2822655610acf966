import{a}from"./chunk-U5SQXDFD.js";import"./chunk-XHPRFLSY.js";import"./chunk-4IBT6HRX.js";export{a as default};
