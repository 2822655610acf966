//# allFunctionsCalledOnLoad
import{b as a}from"./chunk-XCXLV7GK.js";import"./chunk-J2IO2W5R.js";import"./chunk-QD2NBLHA.js";import"./chunk-7U34DAQP.js";import"./chunk-RC5OXIIO.js";import"./chunk-YJR7YX2A.js";import"./chunk-FGKE5CKI.js";import"./chunk-IDQ56PFR.js";import"./chunk-2PGZQXTX.js";import"./chunk-YKOE7QOE.js";export{a as default};
//85624f6fd46ba1e8
