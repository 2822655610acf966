//# allFunctionsCalledOnLoad
import{a}from"./chunk-ZO6XO3ED.js";import"./chunk-7AFTJ7KU.js";import"./chunk-IYBSZ7C5.js";export{a as default};
