// Built from plugin/src by `npm run build`. Do not edit.
window.__ModuleLoader__.load({id:"dsh-context-doctor",factory(require){var module={};
"use strict";var n=Object.defineProperty;var s=Object.getOwnPropertyDescriptor;var p=Object.getOwnPropertyNames;var l=Object.prototype.hasOwnProperty;var i=(t,e)=>{for(var r in e)n(t,r,{get:e[r],enumerable:!0})},g=(t,e,r,a)=>{if(e&&typeof e=="object"||typeof e=="function")for(let o of p(e))!l.call(t,o)&&o!==r&&n(t,o,{get:()=>e[o],enumerable:!(a=s(e,
o))||a.enumerable});return t};var x=t=>g(n({},"__esModule",{value:!0}),t);var h={};i(h,{apply:()=>f,inject:()=>m});module.exports=x(h);var u=require("react");var y;function c(t){y=t.locale}var m=["slots","locale"];function f(t){try{c(t)}catch(e){console.error("context-doctor:",e)}}
return module.exports}})
