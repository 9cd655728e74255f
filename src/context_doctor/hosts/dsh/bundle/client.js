// Built from plugin/src by `npm run build`. Do not edit.
window.__ModuleLoader__.load({id:"dsh-context-doctor",factory(require){var module={};
"use strict";var Me=Object.defineProperty;var Cn=Object.getOwnPropertyDescriptor;var Tn=Object.getOwnPropertyNames;var Nn=Object.prototype.hasOwnProperty;var Pn=(e,t)=>{for(var n in t)Me(e,n,{get:t[n],enumerable:!0})},Rn=(e,t,n,r)=>{if(t&&typeof t=="object"||typeof t=="function")for(let o of Tn(t))!Nn.call(e,o)&&o!==n&&Me(e,o,{get:()=>t[o],enumerable:!(r=
Cn(t,o))||r.enumerable});return e};var On=e=>Rn(Me({},"__esModule",{value:!0}),e);var Er={};Pn(Er,{apply:()=>$r,inject:()=>Lr});module.exports=On(Er);var rt=require("react");var tt="context-audit",nt=e=>e.flatMap(({members:t,...n})=>t.map(([r,o,s])=>({...n,names:r,savesTokens:o,file:s})));var ot;function st(e){ot=e}function it(e,t){(0,rt.useEffect)(()=>{let n=ot.on("command/executed",(r,o,{kind:s,text:a})=>{r===e&&o===tt&&t(s==="error"?a:void 0)});return()=>{n()}})}var at;function dt(e){e.inject(["sessions"],t=>{at=t.sessions})}function ct({sessionId:e,useInput:t}){let n=t(o=>o.draft),r=t(o=>o.draftRev);return o=>{let s=at?.scope(e),a=n?`

${o}`:o;for(let i=n.length;i>=0;i--){let c={start:i,end:i,draftRev:r};if(s?.bail(s,"slash/input-insert-text",{text:a,span:c}))return}}}var ce="context-doctor";var He=e=>typeof e=="number"&&e>0&&e<=1,Dn={en:`thresholdRatio in the config of context-doctor must be a number above 0 and at most 1. The default, ${.8}, is used.`,zh:`context-doctor 配置中的 thresholdRa\
tio 必须是大于 0 且不超过 1 的数字。现使用默认值 ${.8}。`};function lt(e){return He(e)?{ratio:e,problems:[]}:{ratio:.8,problems:e==null?[]:[Dn]}}var xe="contextDoctorCompaction";function le(e,t){e.effect(()=>{let n=document.head.appendChild(document.createElement("style"));return n.textContent=t,()=>n.remove()})}function ve(e,t,n,r){let o="conversation.input.right";e.slots.inject(
o,()=>e.slots.register({name:o,id:t,order:n},r))}var wt=require("@deepseek-ai/dsh-client-ui-primitives"),se=require("react");var Fe=require("react/jsx-runtime"),Ln={busy:"M8 2.5A5.5 5.5 0 1 1 2.5 8",check:"M3.5 8.5l3 3 6-7",chevron:"M6 4l4 4-4 4",close:"M4 4l8 8M12 4l-8 8",copy:"M5.5 5.5h8v8h-8zM10.5 3.5v-1h-8v8h1",refresh:"\
M13 8a5 5 0 1 1-1.6-3.7L13 5.8M13 2.8v3h-3",warning:"M8 2.5l6 11H2zM8 6.8v2.5M8 11.4v.1"};function L({name:e}){return(0,Fe.jsx)("svg",{className:`cdr-icon cdr-icon-${e}`,viewBox:"0 0 16 16","aria-hidd\
en":"true",children:(0,Fe.jsx)("path",{d:Ln[e]})})}var ut=require("react");var pt=e=>(t,n)=>e==="zh"?n:t;var ze;function mt(e){ze=e.locale}var $n=e=>ze.subscribe(e),En=()=>/^zh\b/i.test(ze.getSnapshot().active)?"zh":"en",_e=()=>(0,ut.useSyncExternalStore)($n,En),m=()=>pt(_e());var ee=require("react");function ft(e,t){let n=m(),r=t.useProjection(xe),o=t.useSession(({running:u})=>u),[s,a]=(0,ee.useState)(!1),[i,c]=(0,ee.useState)(),d=(0,ee.useRef)(!1);(0,ee.useEffect)(()=>{(o||r==="running")&&c(void 0)},
[o,r]);async function l(){d.current||(d.current=!0,a(!0),c(await An(e,t.sessionId,n)),a(!1),d.current=!1)}let p=n("The compaction failed; the chat shows why. Try again, or continue in a new session.",
"压缩失败，原因见对话。请重试，或新建会话继续。");return{pending:s,busy:s||r==="running",done:r==="done",failure:i??(r==="failed"?p:void 0),compact:l}}async function An(e,t,n){let r=await e.
execute(t,"/compact",[]).catch(()=>{});if(!r?.ok)return n("DSH could not run /compact.","DSH 未能运行 /compact。");let o=r.value?.result;if(!o)return n("This preset has no /compact. Start a new s\
ession.","此预设没有 /compact 命令，请新建会话。");if(!(o.kind==="error"||o.sourceEventSeq!==void 0))return n("There is nothing to compact yet.","目前没有可压缩的内容。")}var q=require("react");async function In(e){try{let t=await fetch(e);if(t.ok)return{value:await t.json()};let n=await t.json().catch(()=>({}));return{failure:{kind:n.kind??(t.status===404?"unloaded":"offline"),error:String(
n.error)}}}catch(t){return{failure:{kind:"offline",error:String(t)}}}}function _(e,t,n=null){let r=new URLSearchParams({...t,lang:_e()}),o=`api/context-doctor/${e}?${r}`,[s,a]=(0,q.useState)({}),[i,c]=(0,q.useState)(
!0),d=(0,q.useRef)(0),l=(0,q.useCallback)(async k=>{let v=++d.current;c(!0);let U=await In(o+k);v===d.current&&(a(j=>({url:o,value:j.url===o?j.value:void 0,...U})),c(!1))},[o]);(0,q.useEffect)(()=>{l(
"")},[l,n]);let{value:p,failure:u}=s.url===o?s:{};return{value:p,failure:u,loading:i,refresh:()=>{l("&refresh=1")}}}var me=require("react");var ht=require("react");var We=new Set,pe;function bt(e){function t(n,r){pe=r,n.effect(()=>r.subscribe(gt)),gt()}e.inject(["configForms"],n=>t(n,n.configForms.get(ce))),e.inject(["settingsScope"],n=>t(n,n.settingsScope.bind(
{namespace:ce})))}function gt(){for(let e of We)e()}function Mn(e){return We.add(e),()=>We.delete(e)}function we(e){let t=(0,ht.useSyncExternalStore)(Mn,()=>pe?.getSnapshot());return{value:t?.value?.[e],
loading:t?.status==="loading",overridden:t?.user?.[e]!==void 0,writable:!!(t?.value&&t.writable)}}async function ye(e,t){try{await(t===void 0?pe?.unset(e):pe?.set(e,t))}catch{return!1}let n=pe?.getSnapshot(),
r=t===void 0?n?.user:n?.value;return JSON.stringify(r?.[e])===JSON.stringify(t)}function ue(){let{value:e,...t}=we("thresholdRatio");return{...t,...lt(e)}}var fe={sessionId:""};function Ge({useProjection:e}){let t=[e("modelSelection"),e("agentPreset")];return JSON.stringify([t,ue().ratio])}function ke(e,t={}){let{sessionId:n,useProjection:r,useSession:o}=e,
s=JSON.stringify([o(({running:a})=>a),r("contextPressure"),r(xe),Ge(e)]);return(0,me.useEffect)(()=>{fe.sessionId=n},[n]),Be(n,s,t)}function Be(e,t="",n={}){let r=_("guard",{sessionId:e,...n},t);return Hn(
r,t),{advice:r.failure?void 0:r.value,failed:!!r.failure}}function Hn({failure:e,refresh:t},n){let r=(0,me.useRef)();(0,me.useEffect)(()=>{e?.kind!=="crashed"||r.current===n||(r.current=n,t())})}var I=e=>`${Number(
(e*100).toFixed(1))}%`;function xt(e,t){let n=m(),r=Fn(e),{advice:o,failed:s}=ke(e),a=_("guard-fallback",{sessionId:e.sessionId},Ge(e)).value,i=r&&o?.billed!==!1?I(r.shown):"",c=o;return(s||o?.known===!1)&&r&&a&&!t&&(c=zn(r,
a,n)),{verdict:c,reading:i}}function Fn({useProjection:e}){let t=e("contextPressure"),n=t?.projectedTokens??t?.pressureTokens,r=t?.contextWindow;if(!(n===void 0||!r))return{tokens:n,window:r,shown:Math.
min(100,Math.round(n/r*100))/100}}function zn(e,t,n){let{thresholdRatio:r,triggerTokens:o,contextWindow:s}=t,a=s??e.window,i=Math.max(e.tokens/a,a===e.window?e.shown:0),c=o!==null&&e.tokens>=o,d=i>=r,
l=n("Context Doctor cannot count this session now, so it goes by DSH’s ring. ","Context Doctor 暂时无法统计本会话，因此以 DSH 的圆环为准。"),p=d?n(`That has reached your threshold\
 of ${I(r)}.`,`圆环已达到你设定的提醒比例 ${I(r)}。`):n("That is near this model’s first limit.","圆环已接近该模型最先到达的上限。"),u=l+p;return{compact:d||c,compactionHelps:!0,
nearLimit:c,explanation:u}}var M=require("react/jsx-runtime"),vt={busy:"busy",failed:"warning",blocked:"warning"};function yt({commands:e,...t}){let n=m(),r=t.useSession(d=>d.running),o=ft(e,t),{verdict:s,reading:a}=xt(t,o.done);
if(!s?.compact&&!o.pending)return null;let i=_n(s,{...o,running:r},n),c=i.state==="busy"||i.state==="failed"?"":a;return(0,M.jsx)(Wn,{...i,reading:c,onCompact:o.compact})}function _n(e,{busy:t,failure:n,
running:r},o){if(t||!e){let i=o("Compacting…","正在压缩…"),c=o("DSH is summarising the conversation.","DSH 正在总结对话。");return{state:"busy",label:i,short:o("Compacting","正在压缩"),
tip:c}}let s=(...i)=>i.join(o(" ",""));if(!e.compactionHelps){let i=e.nearLimit?o("Low on room","空间不足"):o("Over threshold","超过比例");return{state:"blocked",label:i,short:i,tip:e.explanation}}
if(n){let i=o("Not compacted","压缩未完成"),c=s(n,e.explanation);return{state:"failed",label:i,short:i,tip:c}}let a=r?o("Available when this turn ends.","本轮结束后可用。"):o("Click to su\
mmarise the conversation with /compact.","点击运行 /compact，总结对话。");return{state:r?"waiting":"ready",label:o("Compact now","立即压缩"),short:o("Compact","压缩"),tip:s(e.explanation,
a)}}function Wn(e){let{state:t,label:n,short:r,tip:o,reading:s,onCompact:a}=e,i=(0,se.useId)(),c=Gn(),d=t==="ready"||t==="failed";function l(p){d&&p.detail<2&&a()}return(0,M.jsxs)(M.Fragment,{children:[
(0,M.jsx)(wt.Tooltip,{label:o,side:"top",delayMs:200,maxWidth:320,openOnClick:!d,children:(0,M.jsxs)("button",{ref:c,type:"button",className:"cdr-compact","data-state":t,"aria-disabled":!d,"aria-descr\
ibedby":i,onClick:l,children:[t in vt&&(0,M.jsx)(L,{name:vt[t]}),(0,M.jsx)("span",{className:"cdr-compact-long",children:`${n} ${s}`.trim()}),(0,M.jsx)("span",{className:"cdr-compact-short",children:r})]})}),
(0,M.jsx)("span",{id:i,className:"cdr-compact-reason",role:"status",children:o})]})}function Gn(){let e=(0,se.useRef)(null);return(0,se.useLayoutEffect)(()=>{let t=e.current;return()=>{t?.matches(":fo\
cus-visible")&&document.querySelector("[data-composer-input]")?.focus()}},[]),e}var kt=`.cdr-compact{--cdr-tone: var(--dsw-alias-state-warn-primary);--cdr-ink: color-mix(in srgb, var(--cdr-tone) 50%, var(--dsw-alias-label-primary));display:inline-flex;flex:none;align-items:center\
;gap:4px;height:28px;padding:0 9px;border:0;border-radius:14px;background:color-mix(in srgb,var(--cdr-tone) 16%,transparent);color:var(--cdr-ink);font:500 12px / 1 var(--dsw-font-family);font-variant-\
numeric:tabular-nums;white-space:nowrap;cursor:pointer}.cdr-compact:hover{box-shadow:inset 0 0 0 1px color-mix(in srgb,var(--cdr-ink) 35%,transparent)}.cdr-compact:focus-visible{outline:2px solid var(\
--dsw-alias-state-business-primary);outline-offset:-2px}.cdr-compact[aria-disabled=true]{box-shadow:none;cursor:default}.cdr-compact[data-state=waiting]{--cdr-tone: var(--dsw-alias-label-tertiary)}.cd\
r-compact[data-state=failed]{--cdr-tone: var(--dsw-alias-state-error-primary)}.cdr-compact .cdr-icon{stroke:currentColor;stroke-width:1.4}@media(prefers-reduced-motion:no-preference){.cdr-compact[data\
-state=busy] .cdr-icon{animation:cdr-compact-spin .9s linear infinite}}@keyframes cdr-compact-spin{to{rotate:1turn}}.cdr-compact-reason{position:absolute;width:1px;height:1px;overflow:hidden;clip-path\
:inset(50%);white-space:nowrap}.cdr-compact-short{display:none}@container (width <= 560px){.cdr-compact{padding:0 6px}.cdr-compact :is(.cdr-compact-long,.cdr-icon){display:none}.cdr-compact-short{disp\
lay:inline}}
`;var te=require("react");var Un=new Intl.NumberFormat("en"),qn=new Intl.NumberFormat("en",{notation:"compact",maximumSignificantDigits:3}),f=e=>Un.format(e),St=e=>qn.format(e);function H(e,t,n,r){return e(`${f(t)} ${n}${t===1?
"":"s"}`,`${f(t)} ${r}`)}function W(e,t){return e.startsWith(t)&&/^[\\/]./.test(e.slice(t.length))?e.slice(t.length+1):e.replace(/^.+(?=[\\/]\.(dsh|agents)[\\/])/,"…")}function Se(e,t,n){return W(e,
n)+(t?`:${t}`:"")}var $=require("react/jsx-runtime");function Ce({advice:e,window:t,parts:n=[],points:r=[]}){let o=m(),s=[["auto",o("DSH compacts by itself","DSH 自行压缩"),e.autoCompactTokens],["wall",o("Requests \
are rejected","请求被拒绝"),e.wallTokens],["summary",o("/compact no longer fits","/compact 无法完成"),e.summaryWallTokens]],a=d=>d.flatMap(([l,p,u])=>u===null?[]:[{kind:l,label:p,tokens:u,at:I(
u/t)}]),i=a(n),c=a([...r,...s]).sort((d,l)=>d.tokens-l.tokens);return(0,$.jsxs)("div",{className:"cdr-scale",children:[(0,$.jsxs)("div",{className:"cdr-track","aria-hidden":"true",children:[(0,$.jsx)(
"span",{children:i.map(({kind:d,at:l})=>(0,$.jsx)("i",{"data-kind":d,style:{width:l}},d))}),c.map(({kind:d,at:l})=>(0,$.jsx)("b",{"data-kind":d,style:{left:l}},d))]}),(0,$.jsx)("table",{children:(0,$.jsx)(
"tbody",{children:[...i,...c].map(({kind:d,label:l,tokens:p})=>(0,$.jsxs)("tr",{"data-kind":d,children:[(0,$.jsx)("th",{scope:"row",children:l}),(0,$.jsx)("td",{children:f(p)}),(0,$.jsxs)("td",{children:[
(p/t*100).toFixed(1),"%"]})]},d))})})]})}var S=require("react/jsx-runtime");function Ct({view:e}){let t=m(),n=(0,S.jsxs)("hgroup",{children:[(0,S.jsx)("h4",{children:t("Compaction reminder timing","压缩提醒时机")}),(0,S.jsx)("p",{children:t(
"When the “Compact now” button appears.","“立即压缩”按钮何时出现。")})]}),r=(0,S.jsxs)(S.Fragment,{children:[(0,S.jsx)(Vn,{}),(0,S.jsx)(jn,{})]});return e==="page"?(0,S.jsxs)("div",
{className:"cdr-settings",children:[n,r]}):(0,S.jsx)("div",{className:"cdr-settings cdr-folding",children:(0,S.jsxs)("details",{children:[(0,S.jsxs)("summary",{children:[n,(0,S.jsx)(L,{name:"chevron"})]}),
r]})})}function Vn(){let e=m(),t=(0,te.useId)(),n=(0,te.useRef)(null),{ratio:r,problems:o,overridden:s,writable:a}=ue(),[i,c]=(0,te.useState)(),[d,l]=(0,te.useState)();async function p(K){if(d==="savi\
ng")return;l("saving");let Z=await ye("thresholdRatio",K);l(Z?"saved":"refused"),Z&&c(void 0)}function u(K){if(K.preventDefault(),i===void 0)return;let Z=Number(i.normalize("NFKC").replace("。","."));
He(Z)?p(Z):l("invalid")}function k(){n.current?.focus(),p()}let U={invalid:e("Enter a number above 0 and at most 1, such as 0.8.","请输入大于 0 且不超过 1 的数字，例如 0.8。"),refused:e(
"DSH did not save this. Is it running, and is the value not set by another patch?","DSH 未保存此值。请确认它仍在运行，且该值未被其他 patch 文件指定。")}[d]??(o[0]&&e(o[0].en,
o[0].zh)),j=a?(d==="saved"?e("Saved. ","已保存。"):"")+e(`The button always appears once the context is ${I(r)} full.`,`上下文用量达到 ${I(r)} 时，按钮一定会出现。`):e("This setti\
ng cannot be changed from here.","此处无法修改该设置。");return(0,S.jsxs)("form",{onSubmit:u,children:[(0,S.jsxs)("div",{className:"cdr-field",children:[(0,S.jsx)("label",{htmlFor:t,children:e(
"Threshold ratio","提醒比例")}),s&&(0,S.jsx)("button",{type:"button",disabled:!a,onClick:k,children:e("Reset to default","恢复默认")})]}),(0,S.jsxs)("div",{className:"cdr-field",children:[(0,S.jsx)(
"input",{ref:n,id:t,inputMode:"decimal",autoComplete:"off",value:i??(o.length?"":r),disabled:!a,"aria-invalid":d==="invalid","aria-describedby":`${t}-hint`,onChange:({target:K})=>{c(K.value),l(void 0)}}),
(0,S.jsx)("button",{type:"submit","aria-disabled":d==="saving"||i===void 0,children:e("Save","保存")})]}),(0,S.jsx)("p",{id:`${t}-hint`,role:"status","data-error":!!U,children:U??j})]})}function jn(){
let e=m(),{ratio:t}=ue(),{advice:n,failed:r}=Be(fe.sessionId),o=_("guard-fallback",{sessionId:fe.sessionId}).value,s=n?.contextWindow,a=n?.triggerTokens??null,i=(0,S.jsx)("h5",{children:e("Near-limit \
trigger","临近上限提醒")});if(!s||a===null){let d=r&&o?.contextWindow&&I((o.triggerTokens??0)/o.contextWindow);return(0,S.jsxs)("section",{children:[i,(0,S.jsx)("p",{children:d?e(`While Context \
Doctor’s engine is down, the button also appears at ${d}, ahead of the first limit.`,`Context Doctor 的引擎未运行期间，按钮也会在 ${d} 处出现，早于最先到达的上限。`):e("N\
ot known yet: it needs the size of the model’s window.","尚无法确定：需要知道模型的窗口大小。")})]})}let c=fe.sessionId?"":e(" This assumes DSH’s stock compaction settings.","此处按\
 DSH 默认的压缩配置计算。");return(0,S.jsxs)("section",{children:[i,(0,S.jsxs)("p",{children:[e(`With ${n.model} (${f(s)} tokens) the button also appears at ${I(a/s)}, ahead of the first lim\
it. Long turns bring that forward.`,`使用 ${n.model}（${f(s)} token）时，按钮也会在 ${I(a/s)} 处出现，早于最先到达的上限；每轮内容越多，出现得越早。`),c]}),(0,S.jsx)(
Ce,{advice:n,window:s,points:[["trigger",e("Near-limit trigger","临近上限提醒"),a],["threshold",e("Your threshold","你的提醒比例"),Math.round(t*s)]]})]})}var Tt=`.cdr-settings{color:var(--dsw-alias-label-primary);font-size:13px;line-height:1.5}.cdr-settings :where(h4,h5,p){margin:0;font:inherit}.cdr-settings h4{font-size:14px;font-weight:500}.cdr-setti\
ngs :is(h5,label){font-weight:500}.cdr-settings p{color:var(--dsw-alias-label-secondary);font-size:12px}.cdr-settings p[data-error=true]{color:color-mix(in srgb,var(--dsw-alias-state-error-primary) 70\
%,var(--dsw-alias-label-primary))}.cdr-settings :is(form,section){display:grid;grid-template-columns:minmax(0,1fr);gap:6px;padding:12px 0;border-top:.5px solid var(--dsw-alias-border-l2)}.cdr-settings\
>hgroup{padding-bottom:12px}.cdr-settings :focus-visible{outline:2px solid var(--dsw-alias-state-business-primary);outline-offset:-1px}.cdr-settings.cdr-folding{padding:0 16px;border:.5px solid var(--\
dsw-alias-border-l4);border-radius:16px;background:var(--dsw-alias-bg-layer-3)}.cdr-settings.cdr-folding summary{display:flex;align-items:center;justify-content:space-between;padding:14px 0;cursor:poi\
nter}.cdr-settings.cdr-folding h4{font-size:15px;font-weight:600}.cdr-settings.cdr-folding hgroup p{margin-top:3px;font-size:13px}.cdr-settings.cdr-folding .cdr-icon{rotate:90deg}.cdr-settings.cdr-fol\
ding [open] .cdr-icon{rotate:-90deg}.cdr-field{display:flex;flex-wrap:wrap;align-items:center;justify-content:space-between;gap:8px}.cdr-field input{flex:1 60px;box-sizing:border-box;min-width:0;heigh\
t:34px;padding:0 12px;border:.5px solid var(--dsw-alias-border-l4);border-radius:8px;background:var(--dsw-alias-bg-layer-3);color:inherit;font:inherit}.cdr-field input[aria-invalid=true]{border-color:\
var(--dsw-alias-state-error-primary);outline-color:var(--dsw-alias-state-error-primary)}.cdr-field button{min-height:24px;padding:0;border:0;background:none;color:var(--dsw-alias-label-secondary);font\
:inherit;font-size:12px;cursor:pointer}.cdr-field button[type=submit]{height:34px;padding:0 14px;border-radius:8px;background:var(--dsw-alias-label-primary);color:var(--dsw-alias-bg-layer-3);font-size\
:13px}.cdr-field :is(:disabled,[aria-disabled=true]){opacity:.4;cursor:default}
`;var Nt=`.cdr-contents table{width:100%;margin-bottom:4px;border-spacing:0;font-size:12px}.cdr-contents :is(th,td){padding:0;white-space:nowrap}.cdr-contents th{color:var(--cdr-muted);font-weight:400;t\
ext-align:left}.cdr-contents td:has(i){width:100%;padding:0 12px}.cdr-contents td i{display:block;min-width:2px;height:6px;border-radius:3px;background:var(--dsw-static-blue-450)}.cdr-contents div.cdr\
-row{padding-right:8px}.cdr-growth{margin:4px 0 0}.cdr-growth div{display:flex;align-items:end;gap:2px;height:40px;margin:6px 0 4px;border-bottom:.5px solid var(--dsw-alias-border-l4)}.cdr-growth i{fl\
ex:0 1 24px;min-height:1px;border-radius:2px 2px 0 0;background:var(--dsw-static-blue-450)}
`;var Pt=`.cdr-scale{overflow-x:auto;font-size:12px;line-height:20px}.cdr-scale [data-kind=resident]{--cdr-tint: var(--dsw-static-neutral-bluish-400)}.cdr-scale :is([data-kind=conversation],[data-kind=t\
hreshold]){--cdr-tint: var(--dsw-static-blue-450)}.cdr-scale [data-kind=unsent]{--cdr-tint: color-mix(in srgb, var(--dsw-static-blue-450) 50%, transparent)}.cdr-scale [data-kind=trigger]{--cdr-tint: v\
ar(--dsw-alias-state-warn-primary)}.cdr-scale [data-kind=auto]{--cdr-tint: var(--dsw-alias-label-primary)}.cdr-scale [data-kind=wall]{--cdr-tint: var(--dsw-alias-state-error-primary)}.cdr-scale [data-\
kind=summary]{--cdr-tint: var(--dsw-alias-label-tertiary)}.cdr-scale table{width:100%;border-spacing:0}.cdr-scale th{width:100%;padding:0;color:var(--dsw-alias-label-secondary);font-weight:400;text-al\
ign:left}.cdr-scale th:before{content:"";display:inline-block;width:2px;height:10px;margin:0 11px -1px 3px;border-radius:2px;background:var(--cdr-tint)}.cdr-scale :is([data-kind=resident],[data-kind=c\
onversation],[data-kind=unsent]) th:before{width:8px;height:8px;margin:0 8px 0 0}.cdr-scale td{padding:0 0 0 14px;color:var(--dsw-alias-label-primary);font-family:var(--ds-font-family-code);text-align\
:right;white-space:nowrap}.cdr-scale td:last-child{color:var(--dsw-alias-label-secondary)}.cdr-track{position:relative;margin:8px 0 10px}.cdr-track span{display:flex;gap:1px;height:6px;overflow:hidden\
;border-radius:3px;background:var(--dsw-alias-interactive-bg-hover)}.cdr-track i{min-width:2px;background:var(--cdr-tint)}.cdr-track b{position:absolute;top:-3px;width:2px;height:12px;margin-left:-1px\
;border-radius:1px;background:var(--cdr-tint)}:is(.cdr-gauge,.cdr-contents) h3{display:flex;justify-content:space-between}:is(.cdr-gauge,.cdr-contents) h3 span{color:var(--cdr-muted);font:12px / 20px \
var(--ds-font-family-code)}.cdr-gauge [data-warning=true]{color:var(--cdr-amber)}
`;var Ot=require("react/jsx-runtime"),Qn=[{name:"plugins.bundle.config",key:"dsh-context-doctor"},{name:"settings.plugin.item",key:ce}];function Rt(e){le(e,kt+Pt+Nt+Tt),e.inject(["remote","remote.comman\
ds"],t=>{let{commands:n}=t.remote;ve(t,"context-doctor-guard",-10,r=>(0,Ot.jsx)(yt,{...r,commands:n},r.sessionId))});for(let t of Qn)e.slots.inject(t.name,()=>e.slots.register(t,Ct))}var Dt=`.cdr-on-demand{margin-bottom:4px}.cdr-on-demand>.cdr-opened>p:not(:empty)~p{margin-top:4px}.cdr-on-demand .cdr-opened .cdr-row{color:var(--cdr-link)}.cdr-on-demand p.cdr-warning{color:var(--cd\
r-amber)}.cdr-on-demand dl,.cdr-on-demand dd{margin:0 0 4px}.cdr-on-demand dd{color:var(--cdr-muted)}.cdr-on-demand footer{flex-wrap:wrap;gap:6px}.cdr-on-demand footer p{flex:1 1 8em}.cdr-on-demand [a\
ria-disabled=true]{cursor:progress}.cdr-switch-heading{text-align:right}.cdr-switched{position:relative}.cdr-switched>.cdr-row{width:calc(100% - 28px)}.cdr-panel .cdr-switch{position:absolute;top:0;ri\
ght:-4px;width:40px;height:var(--cdr-target);border-radius:8px}.cdr-panel .cdr-switch:before,.cdr-panel .cdr-switch:after{position:absolute;top:50%;border-radius:8px;corner-shape:round;content:"";tran\
slate:0 -50%}.cdr-panel .cdr-switch:before{left:6px;width:28px;height:16px;box-shadow:inset 0 0 0 1px var(--cdr-muted)}.cdr-panel .cdr-switch:after{left:9px;width:10px;height:10px;background:var(--cdr\
-muted)}.cdr-panel .cdr-switch[data-some=true]:after{left:15px;background:var(--cdr-link)}.cdr-panel .cdr-switch[aria-checked=true]:before{background:var(--cdr-link);box-shadow:none}.cdr-panel .cdr-sw\
itch[aria-checked=true]:after{left:21px;background:var(--dsw-alias-bg-layer-2)}.cdr-panel .cdr-switch:disabled{cursor:not-allowed;opacity:.4}@media(forced-colors:active){.cdr-panel .cdr-switch:before,\
.cdr-panel .cdr-switch:after{outline:1px solid}}
`;var Lt=`.cdr-advice{display:grid;grid-template-columns:minmax(0,1fr);align-content:start;gap:12px;margin-top:12px}@media(width>=700px){.cdr-advice{margin-top:2px}}.cdr-cards{display:grid;grid-template\
-columns:minmax(0,1fr);gap:4px}.cdr-card,.cdr-turn-off{border-radius:10px;background:var(--cdr-fill);font-size:12px;line-height:18px}:is(.cdr-card,.cdr-turn-off) p{color:var(--cdr-muted)}:is(.cdr-card\
,.cdr-turn-off) p code{font:11px var(--ds-font-family-code)}:is(.cdr-card,.cdr-turn-off) b{color:var(--cdr-green);font:500 12px var(--ds-font-family-code);white-space:nowrap}.cdr-card>.cdr-row{width:1\
00%;margin:0;padding:7px 8px 7px 12px;border-radius:10px;font-size:13px}.cdr-card>.cdr-row[aria-expanded=true]:hover{background:none}.cdr-card>.cdr-opened{padding:0 12px 10px}.cdr-card [data-severity]\
{flex:none;width:6px;height:6px;border-radius:50%;corner-shape:round;background:var(--dsw-alias-label-tertiary)}.cdr-card [data-severity=high]{background:var(--dsw-alias-state-error-primary)}.cdr-card\
 [data-severity=medium]{background:var(--dsw-alias-state-warn-primary)}.cdr-card footer{display:flex;align-items:center;justify-content:space-between;gap:12px;margin-top:6px}.cdr-saving{color:var(--cd\
r-green);font-weight:500}.cdr-findings>li+li:not(.cdr-more){margin-top:10px;padding-top:10px;border-top:.5px solid var(--dsw-alias-border-l2)}.cdr-place{margin-bottom:2px;color:var(--dsw-alias-label-p\
rimary);font:11px / 16px var(--ds-font-family-code)}.cdr-turn-off{margin:2px 0 6px;padding:8px 12px 10px}.cdr-turn-off h4{font-weight:500}.cdr-snippet{margin:6px 0;border-radius:8px;background:var(--d\
sw-alias-bg-layer-2);box-shadow:inset 0 0 0 .5px var(--dsw-alias-border-l3)}.cdr-snippet>:not(:last-child){border-bottom:.5px solid var(--dsw-alias-border-l2);color:var(--cdr-muted)}.cdr-copyable{disp\
lay:flex;align-items:flex-start;padding:0 2px 0 10px}.cdr-copyable code{flex:1;min-width:0;padding:calc(var(--cdr-target) / 2 - 8px) 0;font:11px / 16px var(--ds-font-family-code);white-space:pre-wrap}\
.cdr-copyable>span{flex:none;color:var(--cdr-muted);font-size:12px;line-height:var(--cdr-target)}
`;var $t=`.cdr-parts{margin-top:8px}.cdr-row{display:flex;box-sizing:border-box;align-items:center;gap:8px;width:calc(100% + 16px);min-height:var(--cdr-target);margin:0 -8px;padding:3px 28px 3px 8px;bor\
der-radius:8px;text-align:left}.cdr-row>:is(.cdr-tag,.cdr-warning){flex:none}button.cdr-row{padding-right:6px}button.cdr-row:hover{background:var(--cdr-fill)}button.cdr-row>.cdr-icon{width:14px;height\
:14px}button.cdr-row[aria-expanded=true]>.cdr-icon{rotate:90deg}.cdr-swatch{flex:none;width:8px;height:8px;border-radius:2px;background:var(--cdr-tint)}.cdr-name{flex:1;min-width:0}.cdr-name>span{disp\
lay:inline-block;margin-left:3px}.cdr-figure{flex:none;min-width:6ch;font:12px / 20px var(--ds-font-family-code);text-align:right}.cdr-opened>.cdr-items{padding-left:16px;font-size:12px}.cdr-more butt\
on{min-height:var(--cdr-target);color:var(--cdr-link);font-size:12px}.cdr-more button:hover{text-decoration:underline}.cdr-entries{font-size:12px;line-height:18px}.cdr-entries li{padding:2px 0 6px 16p\
x}.cdr-entries p{color:var(--cdr-muted);white-space:pre-line}
`;var Et=`.cdr-panel{--cdr-muted: var(--dsw-alias-label-secondary);--cdr-link: color-mix(in srgb, var(--dsw-alias-link) 75%, var(--dsw-alias-label-primary));--cdr-amber: color-mix( in srgb, var(--dsw-al\
ias-state-warn-primary) 55%, var(--dsw-alias-label-primary) );--cdr-green: color-mix( in srgb, var(--dsw-alias-state-success-primary) 55%, var(--dsw-alias-label-primary) );--cdr-fill: color-mix(in srg\
b, var(--dsw-alias-interactive-bg-hover) 70%, transparent);--cdr-target: 28px;position:fixed;z-index:1100;display:flex;flex-direction:column;overflow:hidden;border-radius:var(--dsw-radius-lg, 12px);ou\
tline:none;-webkit-tap-highlight-color:transparent;background:var(--dsw-alias-bg-layer-2);box-shadow:var(--dsw-elevation-prominent);color:var(--dsw-alias-label-primary);font:13px / 20px var(--dsw-font\
-family)}@media(pointer:coarse){.cdr-panel{--cdr-target: 40px}}.cdr-panel :where(h2,h3,h4,p,ul){margin:0;padding:0;font:inherit;list-style:none}.cdr-panel :where(button){padding:0;border:0;background:\
none;color:inherit;font:inherit;cursor:pointer}.cdr-header{display:flex;flex:none;align-items:center;padding:10px 10px 2px 16px}.cdr-header h2{flex:1;font-weight:500}.cdr-icon-button{display:grid;flex\
:none;place-items:center;width:var(--cdr-target);height:var(--cdr-target);border-radius:8px}.cdr-icon-button:hover{background:var(--dsw-alias-interactive-bg-hover)}.cdr-body{overflow-y:auto;overscroll\
-behavior:contain;padding:0 16px 14px;overflow-wrap:anywhere}.cdr-panel .cdr-body:focus-visible{outline:none}.cdr-columns{display:grid;grid-template-columns:minmax(0,1fr)}@media(width>=700px){.cdr-col\
umns{grid-template:auto 1fr / minmax(0,1fr) minmax(0,1fr);column-gap:28px}.cdr-columns .cdr-actions{grid-area:1 / 2 / span 2}}.cdr-icon{flex:none;width:16px;height:16px;fill:none;stroke:var(--dsw-alia\
s-label-tertiary);stroke-width:1.3;stroke-linecap:round;stroke-linejoin:round}.cdr-section{margin-top:10px;padding-top:8px;border-top:.5px solid var(--dsw-alias-border-l2)}.cdr-panel h3{padding:4px 0;\
font-weight:500}.cdr-tag,.cdr-note,.cdr-caption,.cdr-warning,.cdr-place{color:var(--cdr-muted);font-size:12px;font-weight:400;line-height:18px}.cdr-warning{color:var(--cdr-amber)}.cdr-note:not(:empty,\
h3+*){margin-top:6px}.cdr-button{flex:none;min-height:var(--cdr-target);padding:0 10px;border-radius:8px;background:var(--dsw-alias-bg-layer-2);box-shadow:inset 0 0 0 .5px var(--dsw-alias-border-l4);f\
ont-size:12px}.cdr-button:hover{background:var(--dsw-alias-interactive-bg-hover)}.cdr-reading{display:flex;align-items:baseline;gap:7px;color:var(--dsw-alias-label-secondary)}.cdr-reading strong{flex:\
none;color:var(--dsw-alias-label-primary);font:500 24px / 32px var(--ds-font-family-code);letter-spacing:-.04em}.cdr-verdict{flex:none;margin-left:auto;padding:0 8px;border-radius:10px;background:colo\
r-mix(in srgb,var(--cdr-tone) 14%,transparent);color:color-mix(in srgb,var(--cdr-tone) 48%,var(--dsw-alias-label-primary));font-size:12px}.cdr-verdict:first-letter{text-transform:uppercase}.cdr-bar{di\
splay:flex;gap:2px;height:6px;margin:8px 0 6px;overflow:hidden;border-radius:3px}.cdr-bar i{min-width:2px;background:var(--cdr-tint)}.cdr-caption{display:flex;flex-wrap:wrap;justify-content:space-betw\
een;gap:0 12px}.cdr-panel [data-part=instructions]{--cdr-tint: var(--dsw-static-blue-450)}.cdr-panel [data-part=skills]{--cdr-tint: color-mix( in oklch, var(--dsw-static-blue-450) 40%, var(--dsw-alias\
-state-success-secondary) )}.cdr-panel [data-part=tools]{--cdr-tint: #a78bfa}.cdr-panel [data-part=mcp]{--cdr-tint: color-mix(in oklch, #a78bfa 50%, var(--dsw-alias-state-error-secondary))}.cdr-panel \
[data-part=system]{--cdr-tint: var(--dsw-static-neutral-bluish-400)}.cdr-panel [data-part=later]{--cdr-tint: var(--dsw-alias-state-warn-secondary)}
`;var At=`.cdr-loading{padding:6px 0}.cdr-loading i{display:block;height:18px;margin-bottom:12px;border-radius:6px;background:var(--dsw-alias-interactive-bg-hover)}.cdr-loading i:first-child{width:45%;h\
eight:28px}.cdr-trouble{max-width:520px;display:grid;justify-items:start;gap:8px;padding:6px 0 8px}.cdr-trouble h3{font-weight:500}.cdr-trouble p{color:var(--dsw-alias-label-secondary)}.cdr-trouble .c\
dr-copyable{justify-self:stretch;border-radius:8px;background:var(--cdr-fill)}.cdr-notice{display:flex;gap:8px;margin:4px 0 10px;padding:7px 10px;border-radius:8px;background:color-mix(in srgb,var(--d\
sw-alias-state-warn-primary) 12%,transparent)}.cdr-notice .cdr-icon{margin-top:2px;stroke:var(--cdr-amber)}@media(prefers-reduced-motion:no-preference){.cdr-loading,[aria-busy=true]>.cdr-icon-refresh{\
animation:cdr-pulse .7s infinite alternate}}@keyframes cdr-pulse{to{opacity:.35}}
`;var X=require("react");var It=require("react"),Te=class extends It.Component{state={failed:!1};static getDerivedStateFromError(){return{failed:!0}}componentDidUpdate({children:t}){this.state.failed&&t!==this.props.children&&
this.setState({failed:!1})}render(){return this.state.failed?this.props.fallback:this.props.children}};var G=require("react");var R=require("react/jsx-runtime");function F({label:e,startsOpen:t=!1,children:n}){let[r,o]=(0,G.useState)(),s=r??t,a=(0,G.useRef)(null);return(0,G.useEffect)(()=>{r&&a.current?.parentElement?.scrollIntoView(
{block:"nearest"})},[r]),n?(0,R.jsxs)(R.Fragment,{children:[(0,R.jsxs)("button",{ref:a,type:"button",className:"cdr-row","aria-expanded":s,onClick:()=>o(!s),children:[e,(0,R.jsx)(L,{name:"chevron"})]}),
s&&(0,R.jsx)("div",{className:"cdr-opened",children:n})]}):(0,R.jsx)("div",{className:"cdr-row",children:e})}var Ue=100;function V({className:e,entries:t,first:n,keyOf:r,children:o}){let s=m(),a=(0,G.useRef)(
null),[i,c]=(0,G.useState)(0),d=t.length===n+1&&n>1?t.length:n+i*Ue,l=f(Math.min(Ue,t.length-d));return(0,G.useEffect)(()=>{let p=i?a.current?.children[n+(i-1)*Ue]:void 0;p instanceof HTMLElement&&(p.
querySelector("button")??p).focus()},[i,n]),(0,R.jsxs)("ul",{ref:a,className:e,children:[t.slice(0,d).map((p,u)=>(0,R.jsx)("li",{tabIndex:-1,children:o(p,u)},r?.(p)??u)),t.length>d&&(0,R.jsx)("li",{className:"\
cdr-more",children:(0,R.jsx)("button",{type:"button",onClick:()=>c(i+1),children:s(`Show ${l} more`,`再显示 ${l} 项`)})})]})}function z({text:e}){return(0,R.jsx)("bdi",{children:e.split(/(?<=[\\/])/).
map((t,n)=>(0,R.jsxs)(G.Fragment,{children:[t,(0,R.jsx)("wbr",{})]},n))})}function Ne({text:e}){return e.split(/`([^`]+)`/).map((t,n)=>n%2?(0,R.jsx)("code",{children:t},n):t)}var Pe=require("react"),qe=(0,Pe.createContext)({root:"",started:!1,askAgent(){}}),J=()=>(0,Pe.useContext)(qe);var y=require("react/jsx-runtime"),rr=24,or=/^([a-z]:)?[\\/]/i;function Ht({conversation:e}){let t=m(),{groups:n,heaviest:r,repeatedReads:o,growth:s}=e,a=n.reduce((c,{tokens:d})=>c+d,0),i={user:t("You\
r messages","你的消息"),reply:t("Replies","回复"),reasoning:t("Reasoning","推理"),"tool-call":t("Tool calls","工具调用"),"tool-result":t("Tool results","工具结果"),skill:t("Loaded skil\
ls","已加载的技能"),summary:t("Summaries","摘要"),note:t("The host’s notes","宿主的提示"),remainder:t("Billed, not in the log","已计费，但日志中没有")};return a?(0,y.jsxs)("se\
ction",{className:"cdr-section cdr-contents",children:[(0,y.jsxs)("h3",{children:[t("What fills the conversation","对话的构成")," ",(0,y.jsx)("span",{children:f(a)})]}),(0,y.jsx)("table",{children:(0,y.jsx)(
"tbody",{children:n.map(({kind:c,tokens:d})=>(0,y.jsxs)("tr",{children:[(0,y.jsx)("th",{scope:"row",children:i[c]}),(0,y.jsx)("td",{children:(0,y.jsx)("i",{style:{width:`${d/a*100}%`}})}),(0,y.jsx)("t\
d",{className:"cdr-figure",children:f(d)})]},c))})}),(0,y.jsx)(Mt,{name:t("Heaviest results","最大的工具结果"),results:r,startsOpen:!0}),(0,y.jsx)(Mt,{name:t("Read more than once","重复读取的文件"),
results:o}),s.length>1&&(0,y.jsx)(sr,{turns:s.slice(-rr)})]}):null}function Mt(e){let{root:t}=J();return e.results.length?(0,y.jsx)(F,{label:(0,y.jsx)("span",{className:"cdr-name",children:e.name}),startsOpen:e.
startsOpen,children:(0,y.jsx)(V,{className:"cdr-items",entries:e.results,first:4,children:({tool:n,target:r,count:o,tokens:s})=>(0,y.jsxs)("div",{className:"cdr-row",children:[(0,y.jsxs)("span",{className:"\
cdr-name",title:r||void 0,children:[(0,y.jsx)(z,{text:or.test(r)?W(r,t):r||n})," ",r&&(0,y.jsx)("span",{className:"cdr-tag",children:n})]}),o>1&&(0,y.jsxs)("span",{className:"cdr-tag",children:[f(o),"\
×"]}),(0,y.jsx)("span",{className:"cdr-figure",children:f(s)})]})})}):null}function sr({turns:e}){let t=m(),n=Math.max(...e),r=e.map(f),o=t(`Tokens added by the last ${e.length} turns, oldest first: ${r.
join("; ")}`,`最近 ${e.length} 轮各自新增的 token，从早到晚：${r.join("；")}`);return(0,y.jsxs)("figure",{className:"cdr-growth",children:[(0,y.jsx)("figcaption",{children:t("Growth by \
turn","每轮增量")}),(0,y.jsx)("div",{role:"img","aria-label":o,children:e.map((s,a)=>(0,y.jsx)("i",{title:r[a],style:{height:`${s/(n||1)*100}%`}},a))}),(0,y.jsxs)("p",{className:"cdr-caption",children:[
(0,y.jsx)("span",{children:t(`Largest: ${f(n)}`,`最多：${f(n)}`)}),(0,y.jsx)("span",{children:t(`Latest: ${r.at(-1)}`,`最近一轮：${r.at(-1)}`)})]})]})}var B=require("react/jsx-runtime");function Ft({resident:e,...t}){let n=m(),{advice:r}=ke(t,{conversation:"1"});if(!r)return null;let{contextWindow:o,usedTokens:s,unsentTokens:a}=r,i=s&&Math.max(0,s-e-
(a??0));return(0,B.jsxs)(B.Fragment,{children:[(0,B.jsxs)("section",{className:"cdr-section cdr-gauge",children:[(0,B.jsxs)("h3",{children:[n("Context window","上下文窗口")," ",o&&(0,B.jsx)("span",
{children:f(o)})]}),o&&(0,B.jsx)(Ce,{advice:r,window:o,parts:[["resident",n("Resident","常驻内容"),e],["conversation",n("Conversation","对话"),i],["unsent",n("Since the last request","上次请求后新增"),
a||null]],points:[["trigger",n("Advice begins","开始提醒"),r.adviceTokens]]}),(0,B.jsx)("p",{className:"cdr-note","data-warning":r.compact,children:r.explanation})]}),r.conversation&&(0,B.jsx)(Ht,
{conversation:r.conversation})]})}var ae=require("react");var C=require("react/jsx-runtime");function ge({off:e}){let t=m(),{root:n,started:r}=J();return(0,C.jsxs)(C.Fragment,{children:[(0,C.jsxs)("div",{className:"cdr-snippet",children:[(0,C.jsx)(ie,{text:e.
file,label:t("Copy the path","复制路径"),children:W(e.file,n)}),(0,C.jsx)(ie,{text:e.setting,label:t("Copy the setting","复制设置")})]}),(0,C.jsx)("p",{children:(0,C.jsx)(Ne,{text:e.how})}),(0,C.jsx)(
"p",{children:e.effect}),(0,C.jsx)("p",{children:Ve(e,r,t)})]})}function zt({off:e}){let t=m();return(0,C.jsxs)("div",{className:"cdr-turn-off",children:[(0,C.jsxs)("h4",{children:[t("Turn off to save",
"关闭可省")," ",(0,C.jsx)("b",{children:f(e.savesTokens)})]}),(0,C.jsx)(ge,{off:e})]})}function Ve(e,t,n){return e?.takesEffect==="restart"?n("Takes effect once DSH has restarted.","重启 DSH 后生效。"):
e&&e.kind!=="skill"?n("Takes effect in a new session; no restart.","新会话起生效，无需重启。"):t?n("Takes effect in a new session or after /compact. Until then an edit adds tokens.","新会话起或\
 /compact 之后生效；在此之前，修改反而会增加 token。"):n("Takes effect with the first message.","从首条消息起生效。")}var ir=2e3;function ie({text:e,label:t,children:n=e}){let r=m(),
o=(0,ae.useRef)(null),[s,a]=(0,ae.useState)();(0,ae.useEffect)(()=>{let d=s&&setTimeout(a,ir);return()=>clearTimeout(d)},[s]);async function i(){try{await navigator.clipboard.writeText(e),a("copied")}catch{
o.current&&getSelection()?.selectAllChildren(o.current),a("selected")}}let c={copied:r("Copied","已复制"),selected:r("Selected","已选中")};return(0,C.jsxs)("div",{className:"cdr-copyable",children:[
(0,C.jsx)("code",{ref:o,children:(0,C.jsx)(z,{text:s==="selected"?e:n})}),(0,C.jsx)("span",{"aria-live":"polite",children:s&&c[s]}),(0,C.jsx)("button",{type:"button",className:"cdr-icon-button","aria-\
label":t,title:t,onClick:i,children:(0,C.jsx)(L,{name:s==="copied"?"check":"copy"})})]})}var Q=require("react");var Y=(e,t)=>e.includes("*")?_t(e)(t):e===t;function Re(e){let t=new Set(e),n=e.filter(r=>r.includes("*")).map(_t);return r=>t.has(r)||n.some(o=>o(r))}function _t(e){let[t="",...n]=e.split("*"),r=n.pop()??
"";return o=>{if(!o.startsWith(t))return!1;let s=t.length;for(let a of n){let i=o.indexOf(a,s);if(i<0)return!1;s=i+a.length}return o.length-r.length>=s&&o.endsWith(r)}}function Wt(e){let t=e??[],n=r=>typeof r==
"string"&&/^[\w.*-]+$/.test(r);return Array.isArray(t)&&t.every(n)?t:void 0}var Ut=require("react/jsx-runtime"),Gt=(0,Q.createContext)(void 0),je,he=()=>(0,Q.useContext)(Gt);function Bt({report:e,onSaved:t,children:n}){let{value:r,writable:o}=we("onDemand"),[s,a]=(0,Q.useState)(),
i=o&&Wt(r)||e.onDemand.patterns,c=(0,Q.useMemo)(()=>Re(i),[i]),d=String(je?.after)===String(i)?je?.before:void 0;async function l(u,k){if(s==="saving")return;a("saving");let v=await ye("onDemand",u);v&&
(je={before:k,after:u}),a(v?void 0:"refused"),t()}let p={applies:e.onDemand.applies,patterns:i,isOnDemand:c,tools:e.injected.tools.items.map(({name:u})=>u).filter(u=>u!=="load_tools"),writable:o,saving:s===
"saving",refused:s==="refused",previous:d,change:u=>{l(u,i)},undo:()=>{l(d??[])}};return(0,Ut.jsx)(Gt.Provider,{value:p,children:n})}function qt(e,t){return[...e.filter(n=>!Y(t,n)),t]}function Vt(e,t,n){let r=n.filter(i=>Y(t,i)),o=e.filter(i=>!Y(t,i)),s=o.filter(i=>r.some(c=>Y(i,c))),a=n.filter(Re(s)).filter(i=>!Y(t,i));return[...new Set(
[...o.filter(i=>!s.includes(i)),...a])]}var ne=require("react/jsx-runtime"),Oe=e=>e("Loading on demand does not apply in code mode.","按需加载不适用于代码模式。"),Ke=e=>e("DSH did not save the setting. If a --patch file sets th\
is plugin’s config, set onDemand in that file.","DSH 未保存该设置。如果本插件的配置来自 --patch 文件，请在那个文件里设置 onDemand。");function jt(){let e=m(),t=he();return t?
t.applies?(0,ne.jsx)("p",{className:"cdr-note cdr-switch-heading",children:t.refused?Ke(e):e("On demand in new sessions","新会话中按需加载")}):(0,ne.jsx)("p",{className:"cdr-note cdr-switch-he\
ading",children:Oe(e)}):null}function Kt({name:e,pattern:t,children:n}){return(0,ne.jsxs)("div",{className:"cdr-switched",children:[t&&(0,ne.jsx)(ar,{name:e,pattern:t}),n]})}function ar({name:e,pattern:t}){
let n=m(),r=he();if(!r)return null;let{applies:o,patterns:s,tools:a,isOnDemand:i,writable:c,change:d}=r,l=a.filter(v=>Y(t,v)),p=o?l.filter(i).length:0,u=o&&(l.length?p===l.length:s.includes(t)),k=n(`L\
oad ${e} on demand`,`按需加载 ${e}`);return(0,ne.jsx)("button",{type:"button",role:"switch",className:"cdr-switch","aria-checked":u,"aria-label":k,title:o?k:Oe(n),"data-some":p>0&&!u,disabled:!o||
!c,onClick:()=>d(u?Vt(s,t,a):qt(s,t))})}var b=require("react/jsx-runtime"),Je=({applies:e,patterns:t,plan:n})=>!!n||t.length>0||!e;function Jt(e){let t=m(),n=he(),{informed:r}=e,o=v=>String(v?.patterns)===String(n?.patterns),s=r.value&&o(r.
value)?r.value:e.offer;if(!n||!Je(s))return null;let{applies:a,plan:i,savedTokens:c,movedTools:d,cacheMiss:l}=s,p=n.saving||r.loading||!o(s),u=(0,b.jsxs)(b.Fragment,{children:[(0,b.jsx)("span",{className:"\
cdr-name",children:t("Load rarely used tools on demand","按需加载不常用的工具")}),i&&(0,b.jsxs)("span",{className:"cdr-figure cdr-saving",children:["−",f(i.savesTokens)]}),!i&&a&&(0,b.jsx)(
"span",{className:"cdr-tag",children:t("On","已开启")})]}),k=[i&&{text:t("Load on demand","改为按需加载"),act:()=>n.change(i.patterns)},n.previous?{text:t("Undo","撤销"),act:n.undo}:s.patterns.
length>0&&{text:t("Send all tools","发送全部工具"),act:n.undo}].filter(v=>!!v);return(0,b.jsx)("article",{className:"cdr-card cdr-on-demand","data-rule":"on-demand","aria-busy":p,children:(0,b.jsx)(
F,{label:u,startsOpen:a,children:a?(0,b.jsxs)(b.Fragment,{children:[(0,b.jsx)("p",{"aria-live":"polite",children:d>0&&lr(d,c,t)}),i&&(0,b.jsx)(cr,{plan:i,more:d>0}),(0,b.jsx)("p",{children:pr(l,t)}),n.
refused&&(0,b.jsx)("p",{role:"alert",className:"cdr-warning",children:Ke(t)}),i&&(n.refused||!n.writable)&&(0,b.jsx)(ge,{off:i.switch}),n.writable&&(0,b.jsxs)("footer",{children:[(0,b.jsx)("p",{children:t(
"For new sessions, in every project.","对所有项目的新会话生效。")}),k.map(({text:v,act:U},j)=>(0,b.jsx)(dr,{text:v,busy:p,act:U},j))]})]}):(0,b.jsxs)("p",{children:[Oe(t)," ",t("There the \
tools are declared in the system prompt.","该模式下工具声明在系统提示词中。")]})})})}function dr({text:e,busy:t,act:n}){return(0,b.jsx)("button",{type:"button",className:"cdr-button","\
aria-disabled":t,onClick:()=>t||n(),children:e})}function cr({plan:e,more:t}){let n=m(),r=a=>a.join(n(", ","、")),o=H(n,e.tools,t?"more tool":"tool","个工具"),s=e.moves.map(({name:a,tools:i})=>i?`${a}\
 (${H(n,i,"tool","个工具")})`:a);return(0,b.jsxs)(b.Fragment,{children:[(0,b.jsx)("p",{children:n(`Leaves ${o} out of every request until the model needs one. It can still call them all.`,`请求中${t?
"再少带":"不再携带"} ${o}，模型需要时才加载；它们仍然都可以调用。`)}),(0,b.jsx)(F,{label:(0,b.jsx)("span",{className:"cdr-name",children:n("What moves and what stays","哪些改为按\
需，哪些保留")}),children:(0,b.jsxs)("dl",{children:[(0,b.jsx)("dt",{children:n("On demand","按需加载")}),(0,b.jsx)("dd",{children:(0,b.jsx)(z,{text:r(s)})}),(0,b.jsx)("dt",{children:n("Alwa\
ys sent: everyday tools","始终发送：日常工具")}),(0,b.jsx)("dd",{children:r(e.everyday)}),e.regular.length>0&&(0,b.jsxs)(b.Fragment,{children:[(0,b.jsx)("dt",{children:n("Always sent: in regu\
lar use here","始终发送：本项目常用")}),(0,b.jsx)("dd",{children:r(e.regular)})]})]})})]})}function lr(e,t,n){let r=n(`${H(n,e,"tool","")} ${e===1?"loads":"load"} on demand`,`${f(e)} 个工具按需加载`);
return t>0?n(`${r}, which saves ${f(t)} tokens in each request of a new session.`,`${r}，新会话的每次请求可省 ${f(t)} token。`):n(`${r}. That is too few: their index costs ${f(-t)} tokens \
more than they do.`,`${r}。数量太少：索引比这些工具本身还多 ${f(-t)} token。`)}function pr(e,t){return e?t("The first use of such a tool costs one more step and, with this DSH versio\
n or model, one cache miss.","首次使用这类工具要多走一步；在当前 DSH 版本或模型下，还会有一次缓存未命中。"):t("The first use of such a tool costs one more step. The \
cache is kept.","首次使用这类工具要多走一步，缓存不受影响。")}var De=e=>e.toSorted((t,n)=>n.tokens-t.tokens||(n.onDemandTokens??0)-(t.onDemandTokens??0));function Qt(e){return De(e.flatMap(({items:t})=>t).filter(({stock:t,tokens:n})=>!t&&n))}var Xt=(e,t)=>t(`${f(
e)} tokens on demand`,`按需 ${f(e)} token`);function ur(e,t,n){return t?Xt(t,n):["context_audit","load_tools"].includes(e)?n("this plugin","本插件"):void 0}function Yt(e,t){let n=e.filter(({onDemandTokens:o})=>o).
length,r=t(`, ${f(n)} on demand`,`，${f(n)} 个按需`);return H(t,e.length,"tool","个工具")+(n?r:"")}function Zt(e,t,n){let{instructions:r,skills:o,tools:s,system:a,later:i}=e.injected,{root:c}=r,
d=new Map(t.map(g=>[`${g.kind} ${g.name}`,g])),l=new Map(nt(e.switches).flatMap(g=>g.names.map(T=>[`${g.kind} ${T}`,g]))),p=(g,T)=>({uses:d.get(`${g} ${T}`),off:l.get(`${g} ${T}`)}),u=n("outdated, sti\
ll sent","已过时，仍在发送"),k=Map.groupBy(s.items,({server:g})=>g??null),v=k.get(null)??[],U=({name:g,tokens:T,server:D,stock:P,onDemandTokens:oe})=>({name:g.replace(`mcp__${D}__`,""),title:g,
tag:ur(g,oe,n),pattern:g==="load_tools"?void 0:g,kind:n("tool","工具"),tokens:T,onDemandTokens:oe,stock:P,...p("tool",g)}),j=({server:g,schemaTokens:T,turnedOff:D})=>{let P=De((k.get(g)??[]).map(U)),
oe=P.length?void 0:n("offers no tools","未提供任何工具"),Ae=D?n("turned off since this request","此次请求之后已关闭"):oe,Ie=P.reduce((kn,Sn)=>kn+(Sn.onDemandTokens??0),0),yn=[P.length&&
H(n,P.length,"tool","个工具"),Ie&&Xt(Ie,n)];return{...{name:g,tag:yn.filter(Boolean).join(n(", ","，")),onDemandTokens:Ie,kind:"MCP",warning:Ae,tokens:T,pattern:`mcp__${g}__*`},items:P,...p("serve\
r",g)}},K={reference:n("reference","参考资料"),mixed:n("mixed","混合"),rules:n("rules","规则")},Z=({heading:g,line:T,tokens:D,kind:P})=>({name:g||n("(before the first heading)","（第一个标题之前）"),
tag:n(`${K[P]}, line ${T}`,`${K[P]}，第 ${T} 行`),tokens:D}),wn=(g=[])=>g.length>1?De(g.map(Z)):[],be={instruction:n("Instructions","指令链"),skill:n("Skill catalog","技能目录"),system:n("Sy\
stem prompt","系统提示词"),plugin:n("Plugin","插件")};return[{id:"system",name:be.system,tokens:a.tokens,items:a.items.map(({path:g,name:T,tokens:D})=>({name:T??W(g??"",c),title:g,kind:n("syste\
m prompt","系统提示词"),tokens:D}))},{id:"tools",name:n("Host tools","宿主工具"),tokens:s.schemaTokens-s.mcp.totalTokens,count:Yt(v,n),items:v.map(U)},{id:"mcp",name:n("MCP tools","MCP 工具"),
tokens:s.mcp.totalTokens,count:Yt(s.items.filter(({server:g})=>g),n),items:s.mcp.servers.map(j)},{id:"instructions",name:be.instruction,tokens:r.blockTokens,count:H(n,r.files.length,"file","个文件"),
items:r.files.map(({path:g,tokens:T,superseded:D},P)=>({name:W(g,c),warning:D?u:void 0,title:g,tokens:T,items:wn(e.sections[P])}))},{id:"skills",name:be.skill,tokens:o.blockTokens,count:H(n,o.items.length,
"skill","个技能"),items:o.items.map(({name:g,path:T,tokens:D,stock:P})=>({name:g,title:T,kind:n("skill","技能"),tokens:D,stock:P,...p("skill",g)}))},{id:"later",name:n("Added later","会话中追加"),
tokens:i.tokens,count:H(n,i.items.length,"block","段"),items:i.items.map(({kind:g,name:T,tokens:D,superseded:P,paths:oe})=>({name:oe.map(Ae=>W(Ae,c)).join(", ")||T||be[g],kind:P?void 0:n("added later",
"会话中追加"),warning:P?u:void 0,tokens:D}))}].filter(({tokens:g,items:T})=>g>0||T.length>0).map(g=>({...g,items:De(g.items)}))}var h=require("react/jsx-runtime");function en({parts:e}){return(0,h.jsx)("ul",{className:"cdr-parts",children:e.map(t=>(0,h.jsx)("li",{"data-part":t.id,children:(0,h.jsx)(mr,{...t})},t.id))})}function tn({
parts:e}){let t=m(),n=Qt(e).slice(0,5);return n.length?(0,h.jsxs)("section",{className:"cdr-section cdr-heaviest",children:[(0,h.jsx)("h3",{children:t("Largest additions","添加内容中开销最大的")}),
(0,h.jsx)(Ye,{items:n.map(r=>({...r,tag:[r.kind,r.tag].filter(Boolean).join(t(", ","，"))}))})]}):null}function mr({id:e,name:t,count:n,tokens:r,items:o}){let s=m(),a=e==="tools"||e==="mcp",i=o.reduce(
(l,p)=>l-p.tokens,r),c=e==="system"?s("The host's own","宿主自带"):s("Wrapper text","外层包装文字"),d=(0,h.jsxs)(h.Fragment,{children:[(0,h.jsx)("i",{className:"cdr-swatch"}),(0,h.jsxs)("spa\
n",{className:"cdr-name",children:[t," ",(0,h.jsx)("span",{className:"cdr-tag",children:n})]}),(0,h.jsx)("span",{className:"cdr-figure",children:f(r)})]});return(0,h.jsx)(F,{label:d,children:o.length>
0&&(0,h.jsxs)(h.Fragment,{children:[a&&(0,h.jsx)(jt,{}),(0,h.jsx)(Ye,{items:o,switched:a}),i>0&&(0,h.jsx)("div",{className:"cdr-items",children:(0,h.jsx)(nn,{name:c,tokens:i,switched:a})})]})})}function Ye({
items:e,switched:t}){return(0,h.jsx)(V,{className:"cdr-items",entries:e,first:6,children:n=>(0,h.jsx)(nn,{...n,switched:t},n.name)})}function nn({name:e,title:t,tag:n,warning:r,uses:o,tokens:s,off:a,pattern:i,
switched:c,items:d=[]}){let l=m(),p=(0,h.jsxs)(h.Fragment,{children:[(0,h.jsxs)("span",{className:"cdr-name",title:t??void 0,children:[(0,h.jsx)(z,{text:e})," ",n&&(0,h.jsx)("span",{className:"cdr-tag",
children:n})," ",r&&(0,h.jsx)("span",{className:"cdr-warning",children:r})]}),o&&(0,h.jsx)("span",{className:o.unused?"cdr-warning":"cdr-tag",children:o.unused?l("never used","从未使用"):H(l,o.uses,
"use","次使用")}),(0,h.jsx)("span",{className:"cdr-figure",children:f(s)})]}),u=(0,h.jsx)(F,{label:p,children:(a||d.length>0)&&(0,h.jsxs)(h.Fragment,{children:[a&&(0,h.jsx)(zt,{off:a}),d.length>0&&
(0,h.jsx)(Ye,{items:d,switched:c})]})});return c?(0,h.jsx)(Kt,{name:e,pattern:i,children:u}):u}var x=require("react/jsx-runtime");function on({report:e,cards:t,onDemand:n}){let r=m(),o=t.filter(({kind:a})=>a==="fault"),s=t.filter(({kind:a,rule:i})=>a==="saving"&&i!=="on-demand");return(0,x.jsxs)(
"div",{className:"cdr-advice",children:[(0,x.jsx)(rn,{id:"faults",heading:r("To fix","需要修复"),cards:o,openFirst:s.length===0,empty:fr(e,r)}),(0,x.jsx)(rn,{id:"savings",heading:r("To save tokens",
"节省 token"),lead:n,cards:s,openFirst:!0,empty:r("No saving stands out. Open a server, skill or tool to see how to turn it off.","没有明显可省的内容。展开服务器、技能或工具，可查看关闭方法。")})]})}
function fr({configProblems:e,losesText:t,unknown:n},r){return e.length?r("Correct the setting that is named above.","请更正上方提示的设置。"):t?r("Check that the model needs nothing under \
Left out.","请确认“未发送的内容”中没有模型需要的内容。"):n.length?r("What is under Not known could not be checked.","“未知”中的内容无法检查。"):r("Nothing is bro\
ken.","未发现问题。")}function rn({id:e,heading:t,lead:n,cards:r,openFirst:o,empty:s}){return(0,x.jsxs)("section",{"data-cards":e,children:[(0,x.jsx)("h3",{children:t}),n,r.length===0&&!n&&(0,x.jsx)(
"p",{className:"cdr-note",children:s}),(0,x.jsx)(V,{className:"cdr-cards",entries:r,first:3,keyOf:({rule:a})=>a,children:(a,i)=>(0,x.jsx)(gr,{card:a,startsOpen:o&&i===0})})]})}function gr({card:e,startsOpen:t}){
let n=m(),{started:r}=J(),{rule:o,kind:s,severity:a,title:i,entries:c,savesTokens:d}=e,l=c.length>1,p=c.filter(v=>v.savesTokens>0).length>1,u={high:n("High priority","高优先级"),medium:n("Medium p\
riority","中优先级"),low:n("Low priority","低优先级")}[a],k=(0,x.jsxs)(x.Fragment,{children:[s==="fault"&&(0,x.jsx)("i",{role:"img","aria-label":u,"data-severity":a}),(0,x.jsxs)("span",{className:"\
cdr-name",children:[i," ",l&&(0,x.jsx)("span",{className:"cdr-tag",children:f(c.length)})]}),d>0&&(0,x.jsxs)("span",{className:"cdr-figure cdr-saving",children:[p&&n("about ","约 "),"−",f(d)]})]});
return(0,x.jsx)("article",{className:"cdr-card","data-rule":o,children:(0,x.jsxs)(F,{label:k,startsOpen:t,children:[(0,x.jsx)(V,{className:"cdr-findings",entries:c,first:1,children:v=>(0,x.jsx)(hr,{entry:v,
showSaving:l})}),c.some(({switches:v})=>!v.length)&&(0,x.jsx)(sn,{entries:c.filter(({switches:v})=>!v.length),children:e.editsText&&Ve(void 0,r,n)})]})})}function sn({entries:e,children:t}){let n=m(),
{askAgent:r}=J();return(0,x.jsxs)("footer",{children:[(0,x.jsx)("p",{children:t}),(0,x.jsx)("button",{type:"button",className:"cdr-button",onClick:()=>r(br(e,n)),children:n("Ask the agent","交给智能体")})]})}
function hr({entry:e,showSaving:t}){let n=m(),{text:r,path:o,line:s,savesTokens:a,switches:i,command:c}=e,{root:d}=J();return(0,x.jsxs)(x.Fragment,{children:[o&&i.length===0&&(0,x.jsx)("div",{className:"\
cdr-place",title:o,children:(0,x.jsx)(z,{text:Se(o,s,d)})}),(0,x.jsxs)("p",{children:[(0,x.jsx)(Ne,{text:r})," ",t&&a>0&&(0,x.jsxs)("b",{children:["−",f(a)]})]}),c&&(0,x.jsx)("div",{className:"cdr-s\
nippet",children:(0,x.jsx)(ie,{text:c,label:n("Copy the command","复制命令")})}),i.map(l=>(0,x.jsx)(ge,{off:l},l.file+l.setting)),i.length>0&&(0,x.jsx)(sn,{entries:[e]})]})}function br(e,t){let n=(s,a)=>`\
\`${s}${a?`:${a}`:""}\``,r=e.map(({text:s,path:a,line:i,switches:c,command:d})=>c.length?[s,...c.map(({file:l,how:p,setting:u})=>`${n(l)}
${p}
${u}`)].join(`
`):[a&&n(a,i),s,d].filter(Boolean).join(`
`));return[t("Please act on this advice from Context Doctor, and show me what you changed.","请处理 Context Doctor 的以下建议，并告诉我你改了什么。"),...r].join(`

`)}var N=require("react/jsx-runtime"),xr=({state:e},t)=>({dropped:t("dropped","被丢弃"),truncated:t("truncated","被截断"),duplicate:t("duplicate","重复"),invalid:t("invalid","无效"),hidden:t("h\
idden","已隐藏"),shadowed:t("shadowed","被遮蔽"),"not-read":t("not read","未读取")})[e];function an({report:e}){let t=m(),{root:n}=e.injected.instructions,r=({path:i,source:c})=>i?W(i,n):c,o=e.
leftOut.map(i=>({name:i.path?Se(i.path,i.line,n):i.name,tag:xr(i,t),lines:[i.reason]})),s=e.conflicts.map(({name:i,winner:c,shadowed:d})=>({name:i,lines:[t("Used: ","生效：")+r(c),...d.map(l=>t("Sh\
adowed: ","被遮蔽：")+r(l))]})),a=e.unknown.map(({what:i,why:c})=>({name:i,lines:[c]}));return!o.length&&!s.length&&!a.length?null:(0,N.jsxs)("section",{className:"cdr-section",children:[(0,N.jsx)(
Qe,{name:t("Left out","未发送的内容"),entries:o}),(0,N.jsx)(Qe,{name:t("Conflicts","同名冲突"),entries:s}),(0,N.jsx)(Qe,{name:t("Not known","未知"),entries:a})]})}function Qe({name:e,entries:t}){
let n=(0,N.jsxs)(N.Fragment,{children:[(0,N.jsx)("span",{className:"cdr-name",children:e}),(0,N.jsx)("span",{className:"cdr-figure",children:f(t.length)})]});return t.length?(0,N.jsx)(F,{label:n,children:(0,N.jsx)(
V,{className:"cdr-entries",entries:t,first:6,children:({name:r,tag:o,lines:s})=>(0,N.jsxs)(N.Fragment,{children:[(0,N.jsx)(z,{text:r})," ",(0,N.jsx)("span",{className:"cdr-tag",children:o}),(0,N.jsx)(
"p",{children:s.join(`
`)})]})})}):null}var Le=require("react");var O=require("react/jsx-runtime"),vr=4e3;function dn(e){let[t,n]=(0,Le.useState)(!1);return(0,Le.useEffect)(()=>{n(!1);let r=e?setTimeout(n,vr,!0):void 0;return()=>clearTimeout(r)},[e]),t}function cn({
texts:e}){return(0,O.jsx)("div",{"aria-live":"polite",children:e.map(t=>t&&(0,O.jsxs)("p",{className:"cdr-notice",children:[(0,O.jsx)(L,{name:"warning"}),t]},t))})}function ln(){let e=m();return(0,O.jsxs)(
"div",{className:"cdr-loading",role:"status","aria-label":e("Counting","正在统计"),children:[(0,O.jsx)("i",{}),(0,O.jsx)("i",{}),(0,O.jsx)("i",{}),(0,O.jsx)("i",{}),(0,O.jsx)("i",{})]})}function wr({
kind:e,error:t},n){let r="context-doctor install",o=n("Your conversation is not affected.","你的对话不受影响。");switch(e){case"missing":return{title:n("The engine is missing","找不到引擎"),
text:n("The counting is done by Context Doctor’s Python package, which is missing or has moved. Install it from its repository (it is not on PyPI), then run:","统计由 Context Doctor 的 Python 包完成，但它不存在或\
已被移动。请从项目仓库安装（它不在 PyPI 上），再运行："),command:r};case"version":return{title:n("The plugin and its engine differ in version","插件与引擎的版本不一致"),
text:n("Run this again, then restart DSH:","请重新运行下面的命令，然后重启 DSH："),command:r};case"crashed":return{title:n("The engine stopped","引擎已停止"),text:o};case"timeout":
return{title:n("The engine did not answer","引擎没有响应"),text:n("It was stopped, and the next try starts a new one. ","它已被停止，重试时会启动新的引擎。")+o};case"unloaded":return{
title:n("The plugin is not running in DSH","插件未在 DSH 中运行"),text:n("Check the row context-doctor in your profile’s cordis.patch.yml for a wrong value. DSH’s log names the cause.","请检查\
配置文件 cordis.patch.yml 中 context-doctor 一行的值是否有误，原因见 DSH 的日志。")};case"offline":return{title:n("DSH did not answer","DSH 没有响应"),text:n("Check that it is\
 running and that you are logged in.","请确认它仍在运行，且你已登录。")};default:return{title:n("The audit failed","审计失败"),text:t||o}}}function Xe({failure:e,onRetry:t}){let n=m(),
{title:r,text:o,command:s}=wr(e,n);return(0,O.jsxs)("div",{className:"cdr-trouble",role:"alert",children:[(0,O.jsx)("h3",{children:r}),(0,O.jsx)("p",{children:o}),s&&(0,O.jsx)(ie,{text:s,label:n("Copy\
 the command","复制命令")}),(0,O.jsx)("button",{type:"button",className:"cdr-button",onClick:t,children:n("Try again","重试")})]})}var E=require("react/jsx-runtime");function Ze({total:e,unknown:t}){return e.exact?"exact":t.every(({rough:n})=>n)?"about":"least"}function $e({total:e}){return e.severity==="green"&&!e.exact?"none":e.
severity}function Ee(e,t){return{none:t("not exact","非精确值"),green:t("light","轻量"),yellow:t("heavy","偏重"),red:t("very heavy","过重")}[$e(e)]}function yr({subagent:e,total:t},n,r){return e?
r("This subagent’s latest request","此子代理的最近一次请求"):n?t.billedPromptTokens?r("Latest request","最近一次请求"):r("Next request","下一次请求"):r("Predicted for the first\
 request","首次请求的预测值")}function pn({report:e,parts:t,started:n}){let r=m(),{tokens:o,stockTokens:s}=e.total,a={exact:"",about:r("about","约"),least:r("at least","至少")}[Ze(e)],i=f(Math.
min(o,s)),c=f(Math.max(0,o-s));return(0,E.jsxs)("section",{className:"cdr-total","data-tone":$e(e),children:[(0,E.jsxs)("p",{className:"cdr-reading",role:"status",children:[a&&(0,E.jsx)("span",{children:a}),
(0,E.jsx)("strong",{children:f(o)}),(0,E.jsx)("span",{children:r("tokens in every request","token / 每次请求")}),(0,E.jsx)("span",{className:"cdr-verdict",children:Ee(e,r)})]}),(0,E.jsx)("div",{className:"\
cdr-bar","aria-hidden":"true",children:t.map(({id:d,tokens:l})=>l>0&&(0,E.jsx)("i",{"data-part":d,style:{flex:l}},d))}),(0,E.jsxs)("p",{className:"cdr-caption",children:[(0,E.jsx)("span",{children:r(`${i}\
 stock, ${c} added`,`宿主自带 ${i}，另外添加 ${c}`)}),(0,E.jsx)("span",{children:yr(e,n,r)})]})]})}var w=require("react/jsx-runtime"),un="[data-composer-input]";function mn({audit:e,composer:t,anchor:n,notice:r,onClose:o}){let s=m(),a=_("usage",{sessionId:t.sessionId},e.value),i=ct(t),c=dn(e.loading),
d=s("Still waiting for the engine…","仍在等待引擎响应…");function l(){e.refresh(),a.refresh()}function p(){n.focus(),o()}function u(k){n.closest(`:has(${un})`)?.querySelector(un)?.focus(),
o(),i(k)}return(0,w.jsxs)(w.Fragment,{children:[(0,w.jsxs)("header",{className:"cdr-header",children:[(0,w.jsx)("h2",{children:"Context Doctor"}),(0,w.jsx)("button",{type:"button",className:"cdr-icon-\
button","aria-label":s("Refresh","刷新"),title:s("Refresh","刷新"),"aria-busy":e.loading,onClick:l,children:(0,w.jsx)(L,{name:"refresh"})}),(0,w.jsx)("button",{type:"button",className:"cdr-icon-bu\
tton","aria-label":s("Close","关闭"),onClick:p,children:(0,w.jsx)(L,{name:"close"})})]}),(0,w.jsxs)("section",{className:"cdr-body","data-scroller":!0,tabIndex:0,"aria-label":s("Report","报告"),children:[
(0,w.jsx)(cn,{texts:[r,c&&d,...e.value?.configProblems??[]]}),e.failure?(0,w.jsx)(Xe,{failure:e.failure,onRetry:l}):e.value?(0,w.jsx)(Te,{fallback:(0,w.jsx)(Xe,{failure:{kind:"internal",error:""},onRetry:l}),
children:(0,w.jsx)(Bt,{report:e.value,onSaved:e.refresh,children:(0,w.jsx)(kr,{report:e.value,usage:a,composer:t,askAgent:u})})}):(0,w.jsx)(ln,{})]})]})}function kr({report:e,usage:t,composer:n,askAgent:r}){
let o=m(),s=!n.useSession(k=>k.blank),{root:a}=e.injected.instructions,c=!t.failure&&t.value?.tokens===e.total.tokens?t.value:void 0,d=Zt(e,c?.items??[],o),l=_("on-demand",{sessionId:n.sessionId},e),p=Je(
e.onDemand)&&(0,w.jsx)(Jt,{offer:e.onDemand,informed:l}),u=t.failure?o("The session logs could not be read, so uses are not shown.","无法读取会话日志，暂不显示使用次数。"):o("Reading\
 the session logs for uses…","正在从会话日志统计使用次数…");return(0,w.jsx)(qe.Provider,{value:{root:a,started:s,askAgent:r},children:(0,w.jsxs)("div",{className:"cdr-columns",children:[
(0,w.jsxs)("div",{children:[(0,w.jsx)(pn,{report:e,parts:d,started:s}),(0,w.jsx)(en,{parts:d}),(0,w.jsx)(tn,{parts:d}),(0,w.jsx)("p",{className:"cdr-note cdr-usage",children:c?.summary??u})]}),(0,w.jsxs)(
"div",{className:"cdr-actions",children:[(0,w.jsx)(on,{report:e,cards:c?.cards??e.cards,onDemand:p}),(0,w.jsx)(an,{report:e})]}),(0,w.jsx)("div",{children:(0,w.jsx)(Ft,{...n,resident:e.total.tokens})})]})})}var de=require("react"),gn=require("react-dom"),bn=require("react/jsx-runtime"),re=12,Sr=800,fn={below:700,width:440},et={least:560,most:720},Cr='a[href], button:enabled, input:enabled, [tabindex="0"]';
function Tr(e){let{top:t,right:n}=e.getBoundingClientRect(),r=innerWidth<fn.below?fn.width:Sr,o=Math.min(r,innerWidth-2*re),s=Math.max(re,Math.min(n-o*.55,innerWidth-re-o));if(t-2*re>=et.least){let i=Math.
min(et.most,t-2*re);return{width:o,left:s,maxHeight:i,bottom:innerHeight-t+re}}let a=Math.min(et.most,innerHeight-2*re);return{width:o,left:s,maxHeight:a,top:(innerHeight-a)/2}}function Nr(e,t){let n=[
...e.querySelectorAll(Cr)];t.shiftKey&&n.reverse();let r=document.activeElement;r!==n.at(-1)&&r!==e&&e.contains(r)||(t.preventDefault(),n[0]?.focus())}function hn({anchor:e,label:t,onClose:n,children:r}){
let o=(0,de.useRef)(null),[,s]=(0,de.useState)({});return(0,de.useEffect)(()=>{let a=o.current;if(!a)return;let i=()=>a.querySelector("[data-scroller]")?.focus({preventScroll:!0});i();let c=new MutationObserver(
()=>{document.activeElement===document.body&&i()});c.observe(a,{childList:!0,subtree:!0});let d=k=>{k.composedPath().some(v=>v===e||v===a)||n()},l=k=>{k.key==="Tab"&&Nr(a,k),k.key==="Escape"&&(k.stopPropagation(),
e.focus(),n())},p=new AbortController,{signal:u}=p;return addEventListener("resize",()=>requestAnimationFrame(()=>s({})),{signal:u}),addEventListener("pointerdown",d,{signal:u,capture:!0}),addEventListener(
"keydown",l,{signal:u,capture:!0}),()=>{p.abort(),c.disconnect()}},[e,n]),(0,gn.createPortal)((0,bn.jsx)("div",{ref:o,className:"cdr-panel",role:"dialog","aria-label":t,tabIndex:-1,style:Tr(e),children:r}),
document.body)}var A=require("react/jsx-runtime"),Pr=3e4;function xn(e){let t=m(),n=_("audit",{sessionId:e.sessionId},Or(e)),r=(0,X.useRef)(null),[o,s]=(0,X.useState)(),a=(0,X.useCallback)(()=>s(void 0),[]);function i(v){
r.current&&s({anchor:r.current,notice:v}),n.refresh()}let c=e.useSession(v=>v.blank);it(e.sessionId,v=>c&&i(v)),Rr(()=>c&&n.refresh());let d=n.failure?void 0:n.value,l=d?.total.tokens??0,p=d?{exact:"",
about:"≈",least:"≥"}[Ze(d)]:"",u=d?p+St(l):"",k=d?t(`${p}${f(l)} tokens in every request, ${Ee(d,t)}`,`每次请求 ${p}${f(l)} token，${Ee(d,t)}`):n.failure?t("unavailable","暂不可用"):t("co\
unting","正在统计");return(0,A.jsxs)(A.Fragment,{children:[(0,A.jsxs)("button",{ref:r,type:"button",className:"cdr-ring","data-tone":d?$e(d):"none","aria-label":`Context Doctor: ${k}${u&&`, ${u}`}`,
title:`Context Doctor: ${k}`,"aria-haspopup":"dialog","aria-expanded":!!o,onClick:()=>o?a():i(),children:[(0,A.jsxs)("svg",{viewBox:"0 0 16 16","aria-hidden":"true",children:[(0,A.jsx)("circle",{cx:"8",
cy:"8",r:"6.5"}),d&&(0,A.jsx)("circle",{className:"cdr-arc",cx:"8",cy:"8",r:"6.5",pathLength:1,strokeDasharray:`${Math.min(1,l/Pr)} 1`}),n.failure&&(0,A.jsx)("path",{d:"M8 5v3.4M8 11v.01"})]}),u&&(0,A.jsx)(
"span",{children:u})]}),o&&(0,A.jsx)(hn,{anchor:o.anchor,label:"Context Doctor",onClose:a,children:(0,A.jsx)(mn,{audit:n,composer:e,...o,onClose:a})})]})}function Rr(e){(0,X.useEffect)(()=>(addEventListener(
"focus",e),()=>removeEventListener("focus",e)))}function Or({useSession:e,useProjection:t}){let n=e(s=>s.running),r=t("contextPressure"),o=[t("agentPreset"),t("modelSelection")];return JSON.stringify(
[n||r?.projectedTokens,o])}var vn=`.cdr-ring,.cdr-total{--cdr-tone: var(--dsw-alias-label-tertiary)}:is(.cdr-ring,.cdr-total)[data-tone=green]{--cdr-tone: var(--dsw-alias-state-success-primary)}:is(.cdr-ring,.cdr-total)[data-to\
ne=yellow]{--cdr-tone: var(--dsw-alias-state-warn-primary)}:is(.cdr-ring,.cdr-total)[data-tone=red]{--cdr-tone: var(--dsw-alias-state-error-primary)}.cdr-ring{display:inline-flex;flex:none;align-items\
:center;gap:5px;height:28px;padding:0 6px;border:0;border-radius:8px;background:none;color:var(--dsw-alias-label-secondary);font:12px / 1 var(--ds-font-family-code);cursor:pointer}.cdr-ring:hover,.cdr\
-ring[aria-expanded=true]{background:var(--dsw-alias-interactive-bg-hover)}.cdr-ring svg{width:16px;height:16px;fill:none;stroke:var(--dsw-alias-border-l3);stroke-width:2;stroke-linecap:round}.cdr-rin\
g path{stroke:var(--dsw-alias-state-warn-primary);stroke-width:1.6}@media(width<520px){.cdr-ring span{display:none}}.cdr-arc{stroke:var(--cdr-tone);rotate:-90deg;transform-origin:center}.cdr-ring:focu\
s-visible,.cdr-panel :focus-visible{outline:2px solid var(--dsw-alias-state-business-primary);outline-offset:-2px}
`;var Lr=["slots","locale"];function $r(e){try{mt(e),dt(e),st(e),bt(e),le(e,vn+Et+$t+Lt+At),le(e,Dt),ve(e,"context-doctor",0,xn),Rt(e)}catch(t){console.error("context-doctor:",t)}}
return module.exports}})
