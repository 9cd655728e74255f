// Built from plugin/src by `npm run build`. Do not edit.
window.__ModuleLoader__.load({id:"dsh-context-doctor",factory(require){var module={};
"use strict";var xt=Object.defineProperty;var ar=Object.getOwnPropertyDescriptor;var sr=Object.getOwnPropertyNames;var dr=Object.prototype.hasOwnProperty;var cr=(t,e)=>{for(var o in e)xt(t,o,{get:e[o],enumerable:!0})},pr=(t,e,o,n)=>{if(e&&typeof e=="object"||typeof e=="function")for(let i of sr(e))!dr.call(t,i)&&i!==o&&xt(t,i,{get:()=>e[i],enumerable:!(n=
ar(e,i))||n.enumerable});return t};var lr=t=>pr(xt({},"__esModule",{value:!0}),t);var ho={};cr(ho,{apply:()=>go,inject:()=>mo});module.exports=lr(ho);var nt=require("react"),r=nt.createElement,u=nt.Fragment;var Ut=require("react");var Gt="context-audit",Bt=t=>t.flatMap(({members:e,...o})=>e.map(([n,i,a])=>({...o,names:n,savesTokens:i,file:a})));var qt;function Vt(t){qt=t}function Kt(t,e){(0,Ut.useEffect)(()=>{let o=qt.on("command/executed",(n,i,{kind:a,text:d})=>{n===t&&i===Gt&&e(a==="error"?d:void 0)});return()=>{o()}})}var Jt;function Yt(t){t.inject(["sessions"],e=>{Jt=e.sessions})}function Qt({sessionId:t,useInput:e}){let o=e(i=>i.draft),n=e(i=>i.draftRev);return i=>{let a=Jt?.scope(t),d=o?`

${i}`:i;for(let s=o.length;s>=0;s--){let p={start:s,end:s,draftRev:n};if(a?.bail(a,"slash/input-insert-text",{text:d,span:p}))return}}}var Q="context-doctor";var Ct=t=>typeof t=="number"&&t>0&&t<=1,ur={en:`thresholdRatio in the config of context-doctor must be a number above 0 and at most 1. The default, ${.8}, is used.`,zh:`context-doctor 配置中的 thresholdRa\
tio 必须是大于 0 且不超过 1 的数字。现使用默认值 ${.8}。`};function Xt(t){return Ct(t)?{ratio:t,problems:[]}:{ratio:.8,problems:t==null?[]:[ur]}}var it="contextDoctorCompaction";function X(t,e){t.effect(()=>{let o=document.head.appendChild(document.createElement("style"));return o.textContent=e,()=>o.remove()})}function at(t,e,o,n){let i="conversation.input.right";t.slots.inject(
i,()=>t.slots.register({name:i,id:e,order:o},n))}var ae=require("@deepseek-ai/dsh-client-ui-primitives"),V=require("react");var fr={busy:"M8 2.5A5.5 5.5 0 1 1 2.5 8",check:"M3.5 8.5l3 3 6-7",chevron:"M6 4l4 4-4 4",close:"M4 4l8 8M12 4l-8 8",copy:"M5.5 5.5h8v8h-8zM10.5 3.5v-1h-8v8h1",refresh:"M13 8a5 5 0 1 1-1.6-3.7L13 5.8M\
13 2.8v3h-3",warning:"M8 2.5l6 11H2zM8 6.8v2.5M8 11.4v.1"};function x({name:t}){return r("svg",{className:`cdr-icon cdr-icon-${t}`,viewBox:"0 0 16 16","aria-hidden":"true"},r("path",{d:fr[t]}))}var Et=require("react");var Zt=t=>(e,o)=>t==="zh"?o:e;var Tt;function jt(t){Tt=t.locale}var mr=t=>Tt.subscribe(t),gr=()=>/^zh\b/i.test(Tt.getSnapshot().active)?"zh":"en",Nt=()=>(0,Et.useSyncExternalStore)(mr,gr),g=()=>Zt(Nt());var G=require("react");function te(t,e){let o=g(),n=e.useProjection(it),i=e.useSession(({running:m})=>m),[a,d]=(0,G.useState)(!1),[s,p]=(0,G.useState)(),c=(0,G.useRef)(!1);(0,G.useEffect)(()=>{(i||n==="running")&&p(void 0)},
[i,n]);async function l(){c.current||(c.current=!0,d(!0),p(await hr(t,e.sessionId,o)),d(!1),c.current=!1)}let f=o("The compaction failed; the chat shows why. Try again, or continue in a new session.",
"压缩失败，原因见对话。请重试，或新建会话继续。");return{pending:a,busy:a||n==="running",done:n==="done",failure:s??(n==="failed"?f:void 0),compact:l}}async function hr(t,e,o){let n=await t.
execute(e,"/compact",[]).catch(()=>{});if(!n?.ok)return o("DSH could not run /compact.","DSH 未能运行 /compact。");let i=n.value?.result;if(!i)return o("This preset has no /compact. Start a new s\
ession.","此预设没有 /compact 命令，请新建会话。");if(!(i.kind==="error"||i.sourceEventSeq!==void 0))return o("There is nothing to compact yet.","目前没有可压缩的内容。")}var $=require("react");async function br(t){try{let e=await fetch(t);if(e.ok)return{value:await e.json()};let o=await e.json().catch(()=>({}));return{failure:{kind:o.kind??(e.status===404?"unloaded":"offline"),error:String(
o.error)}}}catch(e){return{failure:{kind:"offline",error:String(e)}}}}function R(t,e,o=null){let n=new URLSearchParams({...e,lang:Nt()}),i=`api/context-doctor/${t}?${n}`,[a,d]=(0,$.useState)({}),[s,p]=(0,$.useState)(
!0),c=(0,$.useRef)(0),l=(0,$.useCallback)(async w=>{let v=++c.current;p(!0);let L=await br(i+w);v===c.current&&(d(I=>({url:i,value:I.url===i?I.value:void 0,...L})),p(!1))},[i]);(0,$.useEffect)(()=>{l(
"")},[l,o]);let{value:f,failure:m}=a.url===i?a:{};return{value:f,failure:m,loading:s,refresh:()=>{l("&refresh=1")}}}var j=require("react");var re=require("react");var Pt=new Set,Z;function oe(t){function e(o,n){Z=n,o.effect(()=>n.subscribe(ee)),ee()}t.inject(["configForms"],o=>e(o,o.configForms.get(Q))),t.inject(["settingsScope"],o=>e(o,o.settingsScope.bind({namespace:Q})))}
function ee(){for(let t of Pt)t()}function vr(t){return Pt.add(t),()=>Pt.delete(t)}function st(t){let e=(0,re.useSyncExternalStore)(vr,()=>Z?.getSnapshot());return{value:e?.value?.[t],loading:e?.status===
"loading",overridden:e?.user?.[t]!==void 0,writable:!!(e?.value&&e.writable)}}async function dt(t,e){try{await(e===void 0?Z?.unset(t):Z?.set(t,e))}catch{return!1}let o=Z?.getSnapshot(),n=e===void 0?o?.
user:o?.value;return JSON.stringify(n?.[t])===JSON.stringify(e)}function E(){let{value:t,...e}=st("thresholdRatio");return{...e,...Xt(t)}}var tt={sessionId:""};function Rt({useProjection:t}){let e=[t("modelSelection"),t("agentPreset")];return JSON.stringify([e,E().ratio])}function ct(t,e={}){let{sessionId:o,useProjection:n,useSession:i}=t,
a=JSON.stringify([i(({running:d})=>d),n("contextPressure"),n(it),Rt(t)]);return(0,j.useEffect)(()=>{tt.sessionId=o},[o]),Ot(o,a,e)}function Ot(t,e="",o={}){let n=R("guard",{sessionId:t,...o},e);return wr(
n,e),{advice:n.failure?void 0:n.value,failed:!!n.failure}}function wr({failure:t,refresh:e},o){let n=(0,j.useRef)();(0,j.useEffect)(()=>{t?.kind!=="crashed"||n.current===o||(n.current=o,e())})}var C=t=>`${Number(
(t*100).toFixed(1))}%`;function ne(t,e){let o=g(),n=yr(t),{advice:i,failed:a}=ct(t),d=R("guard-fallback",{sessionId:t.sessionId},Rt(t)).value,s=n&&i?.billed!==!1?C(n.shown):"",p=i;return(a||i?.known===!1)&&n&&d&&!e&&(p=kr(n,
d,o)),{verdict:p,reading:s}}function yr({useProjection:t}){let e=t("contextPressure"),o=e?.projectedTokens??e?.pressureTokens,n=e?.contextWindow;if(!(o===void 0||!n))return{tokens:o,window:n,shown:Math.
min(100,Math.round(o/n*100))/100}}function kr(t,e,o){let{thresholdRatio:n,triggerTokens:i,contextWindow:a}=e,d=a??t.window,s=Math.max(t.tokens/d,d===t.window?t.shown:0),p=i!==null&&t.tokens>=i,c=s>=n,
l=o("Context Doctor cannot count this session now, so it goes by DSH’s ring. ","Context Doctor 暂时无法统计本会话，因此以 DSH 的圆环为准。"),f=c?o(`That has reached your threshold\
 of ${C(n)}.`,`圆环已达到你设定的提醒比例 ${C(n)}。`):o("That is near this model’s first limit.","圆环已接近该模型最先到达的上限。"),m=l+f;return{compact:c||p,compactionHelps:!0,
nearLimit:p,explanation:m}}var ie={busy:"busy",failed:"warning",blocked:"warning"};function se({commands:t,...e}){let o=g(),n=e.useSession(c=>c.running),i=te(t,e),{verdict:a,reading:d}=ne(e,i.done);if(!a?.compact&&!i.pending)return null;
let s=Sr(a,{...i,running:n},o),p=s.state==="busy"||s.state==="failed"?"":d;return r(xr,{...s,reading:p,onCompact:i.compact})}function Sr(t,{busy:e,failure:o,running:n},i){if(e||!t){let s=i("Compacting\
…","正在压缩…"),p=i("DSH is summarising the conversation.","DSH 正在总结对话。");return{state:"busy",label:s,short:i("Compacting","正在压缩"),tip:p}}let a=(...s)=>s.join(i(" ",""));
if(!t.compactionHelps){let s=t.nearLimit?i("Low on room","空间不足"):i("Over threshold","超过比例");return{state:"blocked",label:s,short:s,tip:t.explanation}}if(o){let s=i("Not compacted","压缩未\
完成"),p=a(o,t.explanation);return{state:"failed",label:s,short:s,tip:p}}let d=n?i("Available when this turn ends.","本轮结束后可用。"):i("Click to summarise the conversation with /compact.",
"点击运行 /compact，总结对话。");return{state:n?"waiting":"ready",label:i("Compact now","立即压缩"),short:i("Compact","压缩"),tip:a(t.explanation,d)}}function xr(t){let{state:e,label:o,
short:n,tip:i,reading:a,onCompact:d}=t,s=(0,V.useId)(),p=Cr(),c=e==="ready"||e==="failed";function l(f){c&&f.detail<2&&d()}return r(u,null,r(ae.Tooltip,{label:i,side:"top",delayMs:200,maxWidth:320,openOnClick:!c},
r("button",{ref:p,type:"button",className:"cdr-compact","data-state":e,"aria-disabled":!c,"aria-describedby":s,onClick:l},e in ie&&r(x,{name:ie[e]}),r("span",{className:"cdr-compact-long"},`${o} ${a}`.
trim()),r("span",{className:"cdr-compact-short"},n))),r("span",{id:s,className:"cdr-compact-reason",role:"status"},i))}function Cr(){let t=(0,V.useRef)(null);return(0,V.useLayoutEffect)(()=>{let e=t.current;
return()=>{e?.matches(":focus-visible")&&document.querySelector("[data-composer-input]")?.focus()}},[]),t}var de=`.cdr-compact{--cdr-tone: var(--dsw-alias-state-warn-primary);--cdr-ink: color-mix(in srgb, var(--cdr-tone) 50%, var(--dsw-alias-label-primary));display:inline-flex;flex:none;align-items:center\
;gap:4px;height:28px;padding:0 9px;border:0;border-radius:14px;background:color-mix(in srgb,var(--cdr-tone) 16%,transparent);color:var(--cdr-ink);font:500 12px / 1 var(--dsw-font-family);font-variant-\
numeric:tabular-nums;white-space:nowrap;cursor:pointer;&:hover{box-shadow:inset 0 0 0 1px color-mix(in srgb,var(--cdr-ink) 35%,transparent)}&:focus-visible{outline:2px solid var(--dsw-alias-state-busi\
ness-primary);outline-offset:-2px}&[aria-disabled=true]{box-shadow:none;cursor:default}&[data-state=waiting]{--cdr-tone: var(--dsw-alias-label-tertiary)}&[data-state=failed]{--cdr-tone: var(--dsw-alia\
s-state-error-primary)}.cdr-icon{stroke:currentColor;stroke-width:1.4}@media(prefers-reduced-motion:no-preference){&[data-state=busy] .cdr-icon{animation:cdr-compact-spin .9s linear infinite}}}@keyfra\
mes cdr-compact-spin{to{rotate:1turn}}.cdr-compact-reason{position:absolute;width:1px;height:1px;overflow:hidden;clip-path:inset(50%);white-space:nowrap}.cdr-compact-short{display:none}@container (wid\
th <= 560px){.cdr-compact{padding:0 6px;:is(.cdr-compact-long,.cdr-icon){display:none}}.cdr-compact-short{display:inline}}
`;var B=require("react");var Nr=new Intl.NumberFormat("en"),Pr=new Intl.NumberFormat("en",{notation:"compact",maximumSignificantDigits:3}),h=t=>Nr.format(t),ce=t=>Pr.format(t);function T(t,e,o,n){return t(`${h(e)} ${o}${e===1?
"":"s"}`,`${h(e)} ${n}`)}function O(t,e){return t.startsWith(e)&&/^[\\/]./.test(t.slice(e.length))?t.slice(e.length+1):t.replace(/^.+(?=[\\/]\.(dsh|agents)[\\/])/,"…")}function pt(t,e,o){return O(t,
o)+(e?`:${e}`:"")}function lt({advice:t,window:e,parts:o=[],points:n=[]}){let i=g(),a=[["auto",i("DSH compacts by itself","DSH 自行压缩"),t.autoCompactTokens],["wall",i("Requests are rejected","请求被拒绝"),t.
wallTokens],["summary",i("/compact no longer fits","/compact 无法完成"),t.summaryWallTokens]],d=c=>c.flatMap(([l,f,m])=>m===null?[]:[{kind:l,label:f,tokens:m,at:C(m/e)}]),s=d(o),p=d([...n,...a]).sort(
(c,l)=>c.tokens-l.tokens);return r("div",{className:"cdr-scale"},r("div",{className:"cdr-track","aria-hidden":"true"},r("span",null,s.map(({kind:c,at:l})=>r("i",{key:c,"data-kind":c,style:{width:l}}))),
p.map(({kind:c,at:l})=>r("b",{key:c,"data-kind":c,style:{left:l}}))),r("table",null,r("tbody",null,[...s,...p].map(({kind:c,label:l,tokens:f})=>r("tr",{key:c,"data-kind":c},r("th",{scope:"row"},l),r("\
td",null,h(f)),r("td",null,(f/e*100).toFixed(1),"%"))))))}function pe({view:t}){let e=g(),o=r("hgroup",null,r("h4",null,e("Compaction reminder timing","压缩提醒时机")),r("p",null,e("When the “Compact now” button appears.","“立即压缩”按钮何时出现。"))),
n=r(u,null,r(Rr,null),r(Or,null));return t==="page"?r("div",{className:"cdr-settings"},o,n):r("div",{className:"cdr-settings cdr-folding"},r("details",null,r("summary",null,o,r(x,{name:"chevron"})),n))}
function Rr(){let t=g(),e=(0,B.useId)(),o=(0,B.useRef)(null),{ratio:n,problems:i,overridden:a,writable:d}=E(),[s,p]=(0,B.useState)(),[c,l]=(0,B.useState)();async function f(M){if(c==="saving")return;l(
"saving");let W=await dt("thresholdRatio",M);l(W?"saved":"refused"),W&&p(void 0)}function m(M){if(M.preventDefault(),s===void 0)return;let W=Number(s.normalize("NFKC").replace("。","."));Ct(W)?f(W):l(
"invalid")}function w(){o.current?.focus(),f()}let L={invalid:t("Enter a number above 0 and at most 1, such as 0.8.","请输入大于 0 且不超过 1 的数字，例如 0.8。"),refused:t("DSH did no\
t save this. Is it running, and is the value not set by another patch?","DSH 未保存此值。请确认它仍在运行，且该值未被其他 patch 文件指定。")}[c]??(i[0]&&t(i[0].en,i[0].zh)),
I=d?(c==="saved"?t("Saved. ","已保存。"):"")+t(`The button always appears once the context is ${C(n)} full.`,`上下文用量达到 ${C(n)} 时，按钮一定会出现。`):t("This setting cannot \
be changed from here.","此处无法修改该设置。");return r("form",{onSubmit:m},r("div",{className:"cdr-field"},r("label",{htmlFor:e},t("Threshold ratio","提醒比例")),a&&r("button",{type:"bu\
tton",disabled:!d,onClick:w},t("Reset to default","恢复默认"))),r("div",{className:"cdr-field"},r("input",{ref:o,id:e,inputMode:"decimal",autoComplete:"off",value:s??(i.length?"":n),disabled:!d,"a\
ria-invalid":c==="invalid","aria-describedby":`${e}-hint`,onChange:({target:M})=>{p(M.value),l(void 0)}}),r("button",{type:"submit","aria-disabled":c==="saving"||s===void 0},t("Save","保存"))),r("p",
{id:`${e}-hint`,role:"status","data-error":!!L},L??I))}function Or(){let t=g(),{ratio:e}=E(),{advice:o,failed:n}=Ot(tt.sessionId),i=R("guard-fallback",{sessionId:tt.sessionId}).value,a=o?.contextWindow,
d=o?.triggerTokens??null,s=r("h5",null,t("Near-limit trigger","临近上限提醒"));if(!a||d===null){let c=n&&i?.contextWindow&&C((i.triggerTokens??0)/i.contextWindow);return r("section",null,s,r("p",
null,c?t(`While Context Doctor’s engine is down, the button also appears at ${c}, ahead of the first limit.`,`Context Doctor 的引擎未运行期间，按钮也会在 ${c} 处出现，早于最先到达的上限。`):
t("Not known yet: it needs the size of the model’s window.","尚无法确定：需要知道模型的窗口大小。")))}let p=tt.sessionId?"":t(" This assumes DSH’s stock compaction settings.","此处\
按 DSH 默认的压缩配置计算。");return r("section",null,s,r("p",null,t(`With ${o.model} (${h(a)} tokens) the button also appears at ${C(d/a)}, ahead of the first limit. Long turns bring that \
forward.`,`使用 ${o.model}（${h(a)} token）时，按钮也会在 ${C(d/a)} 处出现，早于最先到达的上限；每轮内容越多，出现得越早。`),p),r(lt,{advice:o,window:a,points:[["\
trigger",t("Near-limit trigger","临近上限提醒"),d],["threshold",t("Your threshold","你的提醒比例"),Math.round(e*a)]]}))}var le=`.cdr-settings{color:var(--dsw-alias-label-primary);font-size:13px;line-height:1.5;:where(h4,h5,p){margin:0;font:inherit}& h4{font-size:14px;font-weight:500}:is(h5,label){font-weight:500}& p{co\
lor:var(--dsw-alias-label-secondary);font-size:12px}& p[data-error=true]{color:color-mix(in srgb,var(--dsw-alias-state-error-primary) 70%,var(--dsw-alias-label-primary))}:is(form,section){display:grid\
;grid-template-columns:minmax(0,1fr);gap:6px;padding:12px 0;border-top:.5px solid var(--dsw-alias-border-l2)}>hgroup{padding-bottom:12px}:focus-visible{outline:2px solid var(--dsw-alias-state-business\
-primary);outline-offset:-1px}}.cdr-settings.cdr-folding{padding:0 16px;border:.5px solid var(--dsw-alias-border-l4);border-radius:16px;background:var(--dsw-alias-bg-layer-3);& summary{display:flex;al\
ign-items:center;justify-content:space-between;padding:14px 0;cursor:pointer}& h4{font-size:15px;font-weight:600}& hgroup p{margin-top:3px;font-size:13px}.cdr-icon{rotate:90deg}[open] .cdr-icon{rotate\
:-90deg}}.cdr-field{display:flex;flex-wrap:wrap;align-items:center;justify-content:space-between;gap:8px;& input{flex:1 60px;box-sizing:border-box;min-width:0;height:34px;padding:0 12px;border:.5px so\
lid var(--dsw-alias-border-l4);border-radius:8px;background:var(--dsw-alias-bg-layer-3);color:inherit;font:inherit}& input[aria-invalid=true]{border-color:var(--dsw-alias-state-error-primary);outline-\
color:var(--dsw-alias-state-error-primary)}& button{min-height:24px;padding:0;border:0;background:none;color:var(--dsw-alias-label-secondary);font:inherit;font-size:12px;cursor:pointer}& button[type=s\
ubmit]{height:34px;padding:0 14px;border-radius:8px;background:var(--dsw-alias-label-primary);color:var(--dsw-alias-bg-layer-3);font-size:13px}:is(:disabled,[aria-disabled=true]){opacity:.4;cursor:def\
ault}}
`;var ue=`.cdr-contents{& table{width:100%;margin-bottom:4px;border-spacing:0;font-size:12px}:is(th,td){padding:0;white-space:nowrap}& th{color:var(--cdr-muted);font-weight:400;text-align:left}& td:has(\
i){width:100%;padding:0 12px}& td i{display:block;min-width:2px;height:6px;border-radius:3px;background:var(--dsw-static-blue-450)}& div.cdr-row{padding-right:8px}}.cdr-growth{margin:4px 0 0;& div{dis\
play:flex;align-items:end;gap:2px;height:40px;margin:6px 0 4px;border-bottom:.5px solid var(--dsw-alias-border-l4)}& i{flex:0 1 24px;min-height:1px;border-radius:2px 2px 0 0;background:var(--dsw-stati\
c-blue-450)}}
`;var fe=`.cdr-scale{overflow-x:auto;font-size:12px;line-height:20px;[data-kind=resident]{--cdr-tint: var(--dsw-static-neutral-bluish-400)}:is([data-kind=conversation],[data-kind=threshold]){--cdr-tint:\
 var(--dsw-static-blue-450)}[data-kind=unsent]{--cdr-tint: color-mix(in srgb, var(--dsw-static-blue-450) 50%, transparent)}[data-kind=trigger]{--cdr-tint: var(--dsw-alias-state-warn-primary)}[data-kin\
d=auto]{--cdr-tint: var(--dsw-alias-label-primary)}[data-kind=wall]{--cdr-tint: var(--dsw-alias-state-error-primary)}[data-kind=summary]{--cdr-tint: var(--dsw-alias-label-tertiary)}& table{width:100%;\
border-spacing:0}& th{width:100%;padding:0;color:var(--dsw-alias-label-secondary);font-weight:400;text-align:left}& th:before{content:"";display:inline-block;width:2px;height:10px;margin:0 11px -1px 3\
px;border-radius:2px;background:var(--cdr-tint)}:is([data-kind=resident],[data-kind=conversation],[data-kind=unsent]) th:before{width:8px;height:8px;margin:0 8px 0 0}& td{padding:0 0 0 14px;color:var(\
--dsw-alias-label-primary);font-family:var(--ds-font-family-code);text-align:right;white-space:nowrap}& td:last-child{color:var(--dsw-alias-label-secondary)}}.cdr-track{position:relative;margin:8px 0 \
10px;& span{display:flex;gap:1px;height:6px;overflow:hidden;border-radius:3px;background:var(--dsw-alias-interactive-bg-hover)}& i{min-width:2px;background:var(--cdr-tint)}& b{position:absolute;top:-3\
px;width:2px;height:12px;margin-left:-1px;border-radius:1px;background:var(--cdr-tint)}}:is(.cdr-gauge,.cdr-contents) h3{display:flex;justify-content:space-between;& span{color:var(--cdr-muted);font:1\
2px / 20px var(--ds-font-family-code)}}.cdr-gauge [data-warning=true]{color:var(--cdr-amber)}
`;var Ar=[{name:"plugins.bundle.config",key:"dsh-context-doctor"},{name:"settings.plugin.item",key:Q}];function me(t){X(t,de+fe+ue+le),t.inject(["remote","remote.commands"],e=>{let{commands:o}=e.remote;
at(e,"context-doctor-guard",-10,n=>r(se,{key:n.sessionId,...n,commands:o}))});for(let e of Ar)t.slots.inject(e.name,()=>t.slots.register(e,pe))}var ge=`.cdr-on-demand{margin-bottom:4px;>.cdr-opened>p:not(:empty)~p{margin-top:4px}.cdr-opened .cdr-row{color:var(--cdr-link)}& p.cdr-warning{color:var(--cdr-amber)}& dl,dd{margin:0 0 4px}& dd{color\
:var(--cdr-muted)}& footer{flex-wrap:wrap;gap:6px;& p{flex:1 1 8em}}[aria-disabled=true]{cursor:progress}}.cdr-switch-heading{text-align:right}.cdr-switched{position:relative;>.cdr-row{width:calc(100%\
 - 28px)}}.cdr-panel .cdr-switch{position:absolute;top:0;right:-4px;width:40px;height:var(--cdr-target);border-radius:8px;&:before,&:after{position:absolute;top:50%;border-radius:8px;corner-shape:roun\
d;content:"";translate:0 -50%}&:before{left:6px;width:28px;height:16px;box-shadow:inset 0 0 0 1px var(--cdr-muted)}&:after{left:9px;width:10px;height:10px;background:var(--cdr-muted)}&[data-some=true]\
:after{left:15px;background:var(--cdr-link)}&[aria-checked=true]:before{background:var(--cdr-link);box-shadow:none}&[aria-checked=true]:after{left:21px;background:var(--dsw-alias-bg-layer-2)}&:disable\
d{cursor:not-allowed;opacity:.4}@media(forced-colors:active){&:before,&:after{outline:1px solid}}}
`;var he=`.cdr-advice{display:grid;grid-template-columns:minmax(0,1fr);align-content:start;gap:12px;margin-top:12px;@media(width>=700px){margin-top:2px}}.cdr-cards{display:grid;grid-template-columns:min\
max(0,1fr);gap:4px}.cdr-card,.cdr-turn-off{border-radius:10px;background:var(--cdr-fill);font-size:12px;line-height:18px;& p{color:var(--cdr-muted)}& p code{font:11px var(--ds-font-family-code)}& b{co\
lor:var(--cdr-green);font:500 12px var(--ds-font-family-code);white-space:nowrap}}.cdr-card{>.cdr-row{width:100%;margin:0;padding:7px 8px 7px 12px;border-radius:10px;font-size:13px;&[aria-expanded=tru\
e]:hover{background:none}}>.cdr-opened{padding:0 12px 10px}[data-severity]{flex:none;width:6px;height:6px;border-radius:50%;corner-shape:round;background:var(--dsw-alias-label-tertiary)}[data-severity\
=high]{background:var(--dsw-alias-state-error-primary)}[data-severity=medium]{background:var(--dsw-alias-state-warn-primary)}& footer{display:flex;align-items:center;justify-content:space-between;gap:\
12px;margin-top:6px}}.cdr-saving{color:var(--cdr-green);font-weight:500}.cdr-findings>li+li:not(.cdr-more){margin-top:10px;padding-top:10px;border-top:.5px solid var(--dsw-alias-border-l2)}.cdr-place{\
margin-bottom:2px;color:var(--dsw-alias-label-primary);font:11px / 16px var(--ds-font-family-code)}.cdr-turn-off{margin:2px 0 6px;padding:8px 12px 10px;& h4{font-weight:500}}.cdr-snippet{margin:6px 0;\
border-radius:8px;background:var(--dsw-alias-bg-layer-2);box-shadow:inset 0 0 0 .5px var(--dsw-alias-border-l3)}.cdr-snippet>:not(:last-child){border-bottom:.5px solid var(--dsw-alias-border-l2);color\
:var(--cdr-muted)}.cdr-copyable{display:flex;align-items:flex-start;padding:0 2px 0 10px;& code{flex:1;min-width:0;padding:calc(var(--cdr-target) / 2 - 8px) 0;font:11px / 16px var(--ds-font-family-cod\
e);white-space:pre-wrap}>span{flex:none;color:var(--cdr-muted);font-size:12px;line-height:var(--cdr-target)}}
`;var be=`.cdr-parts{margin-top:8px}.cdr-row{display:flex;box-sizing:border-box;align-items:center;gap:8px;width:calc(100% + 16px);min-height:var(--cdr-target);margin:0 -8px;padding:3px 28px 3px 8px;bor\
der-radius:8px;text-align:left;>:is(.cdr-tag,.cdr-warning){flex:none}}button.cdr-row{padding-right:6px;&:hover{background:var(--cdr-fill)}>.cdr-icon{width:14px;height:14px}&[aria-expanded=true]>.cdr-i\
con{rotate:90deg}}.cdr-swatch{flex:none;width:8px;height:8px;border-radius:2px;background:var(--cdr-tint)}.cdr-name{flex:1;min-width:0;>span{display:inline-block;margin-left:3px}}.cdr-figure{flex:none\
;min-width:6ch;font:12px / 20px var(--ds-font-family-code);text-align:right}.cdr-opened>.cdr-items{padding-left:16px;font-size:12px}.cdr-more button{min-height:var(--cdr-target);color:var(--cdr-link);\
font-size:12px;&:hover{text-decoration:underline}}.cdr-entries{font-size:12px;line-height:18px;& li{padding:2px 0 6px 16px}& p{color:var(--cdr-muted);white-space:pre-line}}
`;var ve=`.cdr-panel{--cdr-muted: var(--dsw-alias-label-secondary);--cdr-link: color-mix(in srgb, var(--dsw-alias-link) 75%, var(--dsw-alias-label-primary));--cdr-amber: color-mix( in srgb, var(--dsw-al\
ias-state-warn-primary) 55%, var(--dsw-alias-label-primary) );--cdr-green: color-mix( in srgb, var(--dsw-alias-state-success-primary) 55%, var(--dsw-alias-label-primary) );--cdr-fill: color-mix(in srg\
b, var(--dsw-alias-interactive-bg-hover) 70%, transparent);--cdr-target: 28px;@media(pointer:coarse){--cdr-target: 40px}position:fixed;z-index:1100;display:flex;flex-direction:column;overflow:hidden;b\
order-radius:var(--dsw-radius-lg, 12px);outline:none;-webkit-tap-highlight-color:transparent;background:var(--dsw-alias-bg-layer-2);box-shadow:var(--dsw-elevation-prominent);color:var(--dsw-alias-labe\
l-primary);font:13px / 20px var(--dsw-font-family);:where(h2,h3,h4,p,ul){margin:0;padding:0;font:inherit;list-style:none}:where(button){padding:0;border:0;background:none;color:inherit;font:inherit;cu\
rsor:pointer}}.cdr-header{display:flex;flex:none;align-items:center;padding:10px 10px 2px 16px;& h2{flex:1;font-weight:500}}.cdr-icon-button{display:grid;flex:none;place-items:center;width:var(--cdr-t\
arget);height:var(--cdr-target);border-radius:8px;&:hover{background:var(--dsw-alias-interactive-bg-hover)}}.cdr-body{overflow-y:auto;overscroll-behavior:contain;padding:0 16px 14px;overflow-wrap:anyw\
here;.cdr-panel &:focus-visible{outline:none}}.cdr-columns{display:grid;grid-template-columns:minmax(0,1fr);@media(width>=700px){grid-template:auto 1fr / minmax(0,1fr) minmax(0,1fr);column-gap:28px;.c\
dr-actions{grid-area:1 / 2 / span 2}}}.cdr-icon{flex:none;width:16px;height:16px;fill:none;stroke:var(--dsw-alias-label-tertiary);stroke-width:1.3;stroke-linecap:round;stroke-linejoin:round}.cdr-secti\
on{margin-top:10px;padding-top:8px;border-top:.5px solid var(--dsw-alias-border-l2)}.cdr-panel h3{padding:4px 0;font-weight:500}.cdr-tag,.cdr-note,.cdr-caption,.cdr-warning,.cdr-place{color:var(--cdr-\
muted);font-size:12px;font-weight:400;line-height:18px}.cdr-warning{color:var(--cdr-amber)}.cdr-note:not(:empty,h3+*){margin-top:6px}.cdr-button{flex:none;min-height:var(--cdr-target);padding:0 10px;b\
order-radius:8px;background:var(--dsw-alias-bg-layer-2);box-shadow:inset 0 0 0 .5px var(--dsw-alias-border-l4);font-size:12px;&:hover{background:var(--dsw-alias-interactive-bg-hover)}}.cdr-reading{dis\
play:flex;align-items:baseline;gap:7px;color:var(--dsw-alias-label-secondary);& strong{flex:none;color:var(--dsw-alias-label-primary);font:500 24px / 32px var(--ds-font-family-code);letter-spacing:-.0\
4em}}.cdr-verdict{flex:none;margin-left:auto;padding:0 8px;border-radius:10px;background:color-mix(in srgb,var(--cdr-tone) 14%,transparent);color:color-mix(in srgb,var(--cdr-tone) 48%,var(--dsw-alias-\
label-primary));font-size:12px;&:first-letter{text-transform:uppercase}}.cdr-bar{display:flex;gap:2px;height:6px;margin:8px 0 6px;overflow:hidden;border-radius:3px;& i{min-width:2px;background:var(--c\
dr-tint)}}.cdr-caption{display:flex;flex-wrap:wrap;justify-content:space-between;gap:0 12px}.cdr-panel{[data-part=instructions]{--cdr-tint: var(--dsw-static-blue-450)}[data-part=skills]{--cdr-tint: co\
lor-mix( in oklch, var(--dsw-static-blue-450) 40%, var(--dsw-alias-state-success-secondary) )}[data-part=tools]{--cdr-tint: #a78bfa}[data-part=mcp]{--cdr-tint: color-mix(in oklch, #a78bfa 50%, var(--d\
sw-alias-state-error-secondary))}[data-part=system]{--cdr-tint: var(--dsw-static-neutral-bluish-400)}[data-part=later]{--cdr-tint: var(--dsw-alias-state-warn-secondary)}}
`;var we=`.cdr-loading{padding:6px 0;& i{display:block;height:18px;margin-bottom:12px;border-radius:6px;background:var(--dsw-alias-interactive-bg-hover)}& i:first-child{width:45%;height:28px}}.cdr-troub\
le{max-width:520px;display:grid;justify-items:start;gap:8px;padding:6px 0 8px;& h3{font-weight:500}& p{color:var(--dsw-alias-label-secondary)}.cdr-copyable{justify-self:stretch;border-radius:8px;backg\
round:var(--cdr-fill)}}.cdr-notice{display:flex;gap:8px;margin:4px 0 10px;padding:7px 10px;border-radius:8px;background:color-mix(in srgb,var(--dsw-alias-state-warn-primary) 12%,transparent);.cdr-icon\
{margin-top:2px;stroke:var(--cdr-amber)}}@media(prefers-reduced-motion:no-preference){.cdr-loading,[aria-busy=true]>.cdr-icon-refresh{animation:cdr-pulse .7s infinite alternate}}@keyframes cdr-pulse{t\
o{opacity:.35}}
`;var _=require("react");var ye=require("react"),ut=class extends ye.Component{state={failed:!1};static getDerivedStateFromError(){return{failed:!0}}componentDidUpdate({children:e}){this.state.failed&&e!==this.props.children&&
this.setState({failed:!1})}render(){return this.state.failed?this.props.fallback:this.props.children}};var D=require("react");function N({label:t,startsOpen:e=!1,children:o}){let[n,i]=(0,D.useState)(),a=n??e,d=(0,D.useRef)(null);return(0,D.useEffect)(()=>{n&&d.current?.parentElement?.scrollIntoView({block:"nearest"})},[n]),o?
r(u,null,r("button",{ref:d,type:"button",className:"cdr-row","aria-expanded":a,onClick:()=>i(!a)},t,r(x,{name:"chevron"})),a&&r("div",{className:"cdr-opened"},o)):r("div",{className:"cdr-row"},t)}var Dt=100;
function A({className:t,entries:e,first:o,keyOf:n,children:i}){let a=g(),d=(0,D.useRef)(null),[s,p]=(0,D.useState)(0),c=e.length===o+1&&o>1?e.length:o+s*Dt,l=h(Math.min(Dt,e.length-c));return(0,D.useEffect)(
()=>{let f=s?d.current?.children[o+(s-1)*Dt]:void 0;f instanceof HTMLElement&&(f.querySelector("button")??f).focus()},[s,o]),r("ul",{ref:d,className:t},e.slice(0,c).map((f,m)=>r("li",{key:n?.(f)??m,tabIndex:-1},
i(f,m))),e.length>c&&r("li",{className:"cdr-more"},r("button",{type:"button",onClick:()=>p(s+1)},a(`Show ${l} more`,`再显示 ${l} 项`))))}function P({text:t}){return r("bdi",null,t.split(/(?<=[\\/])/).
map((e,o)=>r(D.Fragment,{key:o},e,r("wbr",null))))}function ft({text:t}){return t.split(/`([^`]+)`/).map((e,o)=>o%2?r("code",{key:o},e):e)}var mt=require("react"),Lt=(0,mt.createContext)({root:"",started:!1,askAgent(){}}),H=()=>(0,mt.useContext)(Lt);var _r=24,Wr=/^([a-z]:)?[\\/]/i;function Se({conversation:t}){let e=g(),{groups:o,heaviest:n,repeatedReads:i,growth:a}=t,d=o.reduce((p,{tokens:c})=>p+c,0),s={user:e("Your messages","你的消息"),reply:e(
"Replies","回复"),reasoning:e("Reasoning","推理"),"tool-call":e("Tool calls","工具调用"),"tool-result":e("Tool results","工具结果"),skill:e("Loaded skills","已加载的技能"),summary:e(
"Summaries","摘要"),note:e("The host’s notes","宿主的提示"),remainder:e("Billed, not in the log","已计费，但日志中没有")};return d?r("section",{className:"cdr-section cdr-contents"},
r("h3",null,e("What fills the conversation","对话的构成")," ",r("span",null,h(d))),r("table",null,r("tbody",null,o.map(({kind:p,tokens:c})=>r("tr",{key:p},r("th",{scope:"row"},s[p]),r("td",null,r(
"i",{style:{width:`${c/d*100}%`}})),r("td",{className:"cdr-figure"},h(c)))))),r(ke,{name:e("Heaviest results","最大的工具结果"),results:n,startsOpen:!0}),r(ke,{name:e("Read more than once","重复读\
取的文件"),results:i}),a.length>1&&r(Gr,{turns:a.slice(-_r)})):null}function ke(t){let{root:e}=H();return t.results.length?r(N,{label:r("span",{className:"cdr-name"},t.name),startsOpen:t.startsOpen},
r(A,{className:"cdr-items",entries:t.results,first:4},({tool:o,target:n,count:i,tokens:a})=>r("div",{className:"cdr-row"},r("span",{className:"cdr-name",title:n||void 0},r(P,{text:Wr.test(n)?O(n,e):n||
o})," ",n&&r("span",{className:"cdr-tag"},o)),i>1&&r("span",{className:"cdr-tag"},h(i),"×"),r("span",{className:"cdr-figure"},h(a))))):null}function Gr({turns:t}){let e=g(),o=Math.max(...t),n=t.map(h),
i=e(`Tokens added by the last ${t.length} turns, oldest first: ${n.join("; ")}`,`最近 ${t.length} 轮各自新增的 token，从早到晚：${n.join("；")}`);return r("figure",{className:"cdr-growt\
h"},r("figcaption",null,e("Growth by turn","每轮增量")),r("div",{role:"img","aria-label":i},t.map((a,d)=>r("i",{key:d,title:n[d],style:{height:`${a/(o||1)*100}%`}}))),r("p",{className:"cdr-caption"},
r("span",null,e(`Largest: ${h(o)}`,`最多：${h(o)}`)),r("span",null,e(`Latest: ${n.at(-1)}`,`最近一轮：${n.at(-1)}`))))}function xe({resident:t,...e}){let o=g(),{advice:n}=ct(e,{conversation:"1"});if(!n)return null;let{contextWindow:i,usedTokens:a,unsentTokens:d}=n,s=a&&Math.max(0,a-t-(d??0));return r(u,null,r("section",
{className:"cdr-section cdr-gauge"},r("h3",null,o("Context window","上下文窗口")," ",i&&r("span",null,h(i))),i&&r(lt,{advice:n,window:i,parts:[["resident",o("Resident","常驻内容"),t],["conver\
sation",o("Conversation","对话"),s],["unsent",o("Since the last request","上次请求后新增"),d||null]],points:[["trigger",o("Advice begins","开始提醒"),n.adviceTokens]]}),r("p",{className:"\
cdr-note","data-warning":n.compact},n.explanation)),n.conversation&&r(Se,{conversation:n.conversation}))}var J=require("react");function et({off:t}){let e=g(),{root:o,started:n}=H();return r(u,null,r("div",{className:"cdr-snippet"},r(K,{text:t.file,label:e("Copy the path","复制路径")},O(t.file,o)),r(K,{text:t.setting,label:e(
"Copy the setting","复制设置")})),r("p",null,r(ft,{text:t.how})),r("p",null,t.effect),r("p",null,$t(t,n,e)))}function Ce({off:t}){let e=g();return r("div",{className:"cdr-turn-off"},r("h4",null,e(
"Turn off to save","关闭可省")," ",r("b",null,h(t.savesTokens))),r(et,{off:t}))}function $t(t,e,o){return t?.takesEffect==="restart"?o("Takes effect once DSH has restarted.","重启 DSH 后生效。"):
t&&t.kind!=="skill"?o("Takes effect in a new session; no restart.","新会话起生效，无需重启。"):e?o("Takes effect in a new session or after /compact. Until then an edit adds tokens.","新会话起或\
 /compact 之后生效；在此之前，修改反而会增加 token。"):o("Takes effect with the first message.","从首条消息起生效。")}var Br=2e3;function K({text:t,label:e,children:o=t}){let n=g(),
i=(0,J.useRef)(null),[a,d]=(0,J.useState)();(0,J.useEffect)(()=>{let c=a&&setTimeout(d,Br);return()=>clearTimeout(c)},[a]);async function s(){try{await navigator.clipboard.writeText(t),d("copied")}catch{
i.current&&getSelection()?.selectAllChildren(i.current),d("selected")}}let p={copied:n("Copied","已复制"),selected:n("Selected","已选中")};return r("div",{className:"cdr-copyable"},r("code",{ref:i},
r(P,{text:a==="selected"?t:o})),r("span",{"aria-live":"polite"},a&&p[a]),r("button",{type:"button",className:"cdr-icon-button","aria-label":e,title:e,onClick:s},r(x,{name:a==="copied"?"check":"copy"})))}var F=require("react");var z=(t,e)=>t.includes("*")?Te(t)(e):t===e;function gt(t){let e=new Set(t),o=t.filter(n=>n.includes("*")).map(Te);return n=>e.has(n)||o.some(i=>i(n))}function Te(t){let[e="",...o]=t.split("*"),n=o.pop()??
"";return i=>{if(!i.startsWith(e))return!1;let a=e.length;for(let d of o){let s=i.indexOf(d,a);if(s<0)return!1;a=s+d.length}return i.length-n.length>=a&&i.endsWith(n)}}function Ne(t){let e=t??[],o=n=>typeof n==
"string"&&/^[\w.*-]+$/.test(n);return Array.isArray(e)&&e.every(o)?e:void 0}var Pe=(0,F.createContext)(void 0),At,rt=()=>(0,F.useContext)(Pe);function Re({report:t,onSaved:e,children:o}){let{value:n,writable:i}=st("onDemand"),[a,d]=(0,F.useState)(),s=i&&Ne(n)||t.onDemand.patterns,
p=(0,F.useMemo)(()=>gt(s),[s]),c=String(At?.after)===String(s)?At?.before:void 0;async function l(m,w){if(a==="saving")return;d("saving");let v=await dt("onDemand",m);v&&(At={before:w,after:m}),d(v?void 0:
"refused"),e()}let f={applies:t.onDemand.applies,patterns:s,isOnDemand:p,tools:t.injected.tools.items.map(({name:m})=>m).filter(m=>m!=="load_tools"),writable:i,saving:a==="saving",refused:a==="refused",
previous:c,change:m=>{l(m,s)},undo:()=>{l(c??[])}};return r(Pe.Provider,{value:f},o)}function Oe(t,e){return[...t.filter(o=>!z(e,o)),e]}function De(t,e,o){let n=o.filter(s=>z(e,s)),i=t.filter(s=>!z(e,s)),a=i.filter(s=>n.some(p=>z(s,p))),d=o.filter(gt(a)).filter(s=>!z(e,s));return[...new Set(
[...i.filter(s=>!a.includes(s)),...d])]}var ht=t=>t("Loading on demand does not apply in code mode.","按需加载不适用于代码模式。"),It=t=>t("DSH did not save the setting. If a --patch file sets this plugin’s config, set onDemand\
 in that file.","DSH 未保存该设置。如果本插件的配置来自 --patch 文件，请在那个文件里设置 onDemand。");function Le(){let t=g(),e=rt();return e?e.applies?r("p",{className:"\
cdr-note cdr-switch-heading"},e.refused?It(t):t("On demand in new sessions","新会话中按需加载")):r("p",{className:"cdr-note cdr-switch-heading"},ht(t)):null}function $e({name:t,pattern:e,children:o}){
return r("div",{className:"cdr-switched"},e&&r(Ur,{name:t,pattern:e}),o)}function Ur({name:t,pattern:e}){let o=g(),n=rt();if(!n)return null;let{applies:i,patterns:a,tools:d,isOnDemand:s,writable:p,change:c}=n,
l=d.filter(v=>z(e,v)),f=i?l.filter(s).length:0,m=i&&(l.length?f===l.length:a.includes(e)),w=o(`Load ${t} on demand`,`按需加载 ${t}`);return r("button",{type:"button",role:"switch",className:"cdr-s\
witch","aria-checked":m,"aria-label":w,title:i?w:ht(o),"data-some":f>0&&!m,disabled:!i||!p,onClick:()=>c(m?De(a,e,d):Oe(a,e))})}var Mt=({applies:t,patterns:e,plan:o})=>!!o||e.length>0||!t;function Ae(t){let e=g(),o=rt(),{informed:n}=t,i=v=>String(v?.patterns)===String(o?.patterns),a=n.value&&i(n.value)?n.value:t.offer;if(!o||!Mt(
a))return null;let{applies:d,plan:s,savedTokens:p,movedTools:c,cacheMiss:l}=a,f=o.saving||n.loading||!i(a),m=r(u,null,r("span",{className:"cdr-name"},e("Load rarely used tools on demand","按需加载不常用的工具")),
s&&r("span",{className:"cdr-figure cdr-saving"},"−",h(s.savesTokens)),!s&&d&&r("span",{className:"cdr-tag"},e("On","已开启"))),w=[s&&{text:e("Load on demand","改为按需加载"),act:()=>o.change(
s.patterns)},o.previous?{text:e("Undo","撤销"),act:o.undo}:a.patterns.length>0&&{text:e("Send all tools","发送全部工具"),act:o.undo}].filter(v=>!!v);return r("article",{className:"cdr-card cdr\
-on-demand","data-rule":"on-demand","aria-busy":f},r(N,{label:m,startsOpen:d},d?r(u,null,r("p",{"aria-live":"polite"},c>0&&Kr(c,p,e)),s&&r(Vr,{plan:s,more:c>0}),r("p",null,Jr(l,e)),o.refused&&r("p",{role:"\
alert",className:"cdr-warning"},It(e)),s&&(o.refused||!o.writable)&&r(et,{off:s.switch}),o.writable&&r("footer",null,r("p",null,e("For new sessions, in every project.","对所有项目的新会话生效。")),
w.map(({text:v,act:L},I)=>r(qr,{key:I,text:v,busy:f,act:L})))):r("p",null,ht(e)," ",e("There the tools are declared in the system prompt.","该模式下工具声明在系统提示词中。"))))}function qr({
text:t,busy:e,act:o}){return r("button",{type:"button",className:"cdr-button","aria-disabled":e,onClick:()=>e||o()},t)}function Vr({plan:t,more:e}){let o=g(),n=d=>d.join(o(", ","、")),i=T(o,t.tools,e?
"more tool":"tool","个工具"),a=t.moves.map(({name:d,tools:s})=>s?`${d} (${T(o,s,"tool","个工具")})`:d);return r(u,null,r("p",null,o(`Leaves ${i} out of every request until the model needs one. I\
t can still call them all.`,`请求中${e?"再少带":"不再携带"} ${i}，模型需要时才加载；它们仍然都可以调用。`)),r(N,{label:r("span",{className:"cdr-name"},o("What moves and w\
hat stays","哪些改为按需，哪些保留"))},r("dl",null,r("dt",null,o("On demand","按需加载")),r("dd",null,r(P,{text:n(a)})),r("dt",null,o("Always sent: everyday tools","始终发送：日常工具")),
r("dd",null,n(t.everyday)),t.regular.length>0&&r(u,null,r("dt",null,o("Always sent: in regular use here","始终发送：本项目常用")),r("dd",null,n(t.regular))))))}function Kr(t,e,o){let n=o(`${T(
o,t,"tool","")} ${t===1?"loads":"load"} on demand`,`${h(t)} 个工具按需加载`);return e>0?o(`${n}, which saves ${h(e)} tokens in each request of a new session.`,`${n}，新会话的每次请求可省 ${h(
e)} token。`):o(`${n}. That is too few: their index costs ${h(-e)} tokens more than they do.`,`${n}。数量太少：索引比这些工具本身还多 ${h(-e)} token。`)}function Jr(t,e){return t?e(
"The first use of such a tool costs one more step and, with this DSH version or model, one cache miss.","首次使用这类工具要多走一步；在当前 DSH 版本或模型下，还会有一次缓存未命中。"):
e("The first use of such a tool costs one more step. The cache is kept.","首次使用这类工具要多走一步，缓存不受影响。")}var bt=t=>t.toSorted((e,o)=>o.tokens-e.tokens||(o.onDemandTokens??0)-(e.onDemandTokens??0));function Me(t){return bt(t.flatMap(({items:e})=>e).filter(({stock:e,tokens:o})=>!e&&o))}var He=(t,e)=>e(`${h(
t)} tokens on demand`,`按需 ${h(t)} token`);function Yr(t,e,o){return e?He(e,o):["context_audit","load_tools"].includes(t)?o("this plugin","本插件"):void 0}function Ie(t,e){let o=t.filter(({onDemandTokens:i})=>i).
length,n=e(`, ${h(o)} on demand`,`，${h(o)} 个按需`);return T(e,t.length,"tool","个工具")+(o?n:"")}function ze(t,e,o){let{instructions:n,skills:i,tools:a,system:d,later:s}=t.injected,{root:p}=n,
c=new Map(e.map(b=>[`${b.kind} ${b.name}`,b])),l=new Map(Bt(t.switches).flatMap(b=>b.names.map(y=>[`${b.kind} ${y}`,b]))),f=(b,y)=>({uses:c.get(`${b} ${y}`),off:l.get(`${b} ${y}`)}),m=o("outdated, sti\
ll sent","已过时，仍在发送"),w=Map.groupBy(a.items,({server:b})=>b??null),v=w.get(null)??[],L=({name:b,tokens:y,server:S,stock:k,onDemandTokens:q})=>({name:b.replace(`mcp__${S}__`,""),title:b,
tag:Yr(b,q,o),pattern:b==="load_tools"?void 0:b,kind:o("tool","工具"),tokens:y,onDemandTokens:q,stock:k,...f("tool",b)}),I=({server:b,schemaTokens:y,turnedOff:S})=>{let k=bt((w.get(b)??[]).map(L)),q=k.
length?void 0:o("offers no tools","未提供任何工具"),kt=S?o("turned off since this request","此次请求之后已关闭"):q,St=k.reduce((nr,ir)=>nr+(ir.onDemandTokens??0),0),or=[k.length&&T(o,k.
length,"tool","个工具"),St&&He(St,o)];return{...{name:b,tag:or.filter(Boolean).join(o(", ","，")),onDemandTokens:St,kind:"MCP",warning:kt,tokens:y,pattern:`mcp__${b}__*`},items:k,...f("server",b)}},
M={reference:o("reference","参考资料"),mixed:o("mixed","混合"),rules:o("rules","规则")},W=({heading:b,line:y,tokens:S,kind:k})=>({name:b||o("(before the first heading)","（第一个标题之前）"),
tag:o(`${M[k]}, line ${y}`,`${M[k]}，第 ${y} 行`),tokens:S}),rr=(b=[])=>b.length>1?bt(b.map(W)):[],ot={instruction:o("Instructions","指令链"),skill:o("Skill catalog","技能目录"),system:o("Sy\
stem prompt","系统提示词"),plugin:o("Plugin","插件")};return[{id:"system",name:ot.system,tokens:d.tokens,items:d.items.map(({path:b,name:y,tokens:S})=>({name:y??O(b??"",p),title:b,kind:o("syste\
m prompt","系统提示词"),tokens:S}))},{id:"tools",name:o("Host tools","宿主工具"),tokens:a.schemaTokens-a.mcp.totalTokens,count:Ie(v,o),items:v.map(L)},{id:"mcp",name:o("MCP tools","MCP 工具"),
tokens:a.mcp.totalTokens,count:Ie(a.items.filter(({server:b})=>b),o),items:a.mcp.servers.map(I)},{id:"instructions",name:ot.instruction,tokens:n.blockTokens,count:T(o,n.files.length,"file","个文件"),
items:n.files.map(({path:b,tokens:y,superseded:S},k)=>({name:O(b,p),warning:S?m:void 0,title:b,tokens:y,items:rr(t.sections[k])}))},{id:"skills",name:ot.skill,tokens:i.blockTokens,count:T(o,i.items.length,
"skill","个技能"),items:i.items.map(({name:b,path:y,tokens:S,stock:k})=>({name:b,title:y,kind:o("skill","技能"),tokens:S,stock:k,...f("skill",b)}))},{id:"later",name:o("Added later","会话中追加"),
tokens:s.tokens,count:T(o,s.items.length,"block","段"),items:s.items.map(({kind:b,name:y,tokens:S,superseded:k,paths:q})=>({name:q.map(kt=>O(kt,p)).join(", ")||y||ot[b],kind:k?void 0:o("added later",
"会话中追加"),warning:k?m:void 0,tokens:S}))}].filter(({tokens:b,items:y})=>b>0||y.length>0).map(b=>({...b,items:bt(b.items)}))}function Fe({parts:t}){return r("ul",{className:"cdr-parts"},t.map(e=>r("li",{key:e.id,"data-part":e.id},r(Qr,{...e}))))}function _e({parts:t}){let e=g(),o=Me(t).slice(0,5);return o.length?r("section",
{className:"cdr-section cdr-heaviest"},r("h3",null,e("Largest additions","添加内容中开销最大的")),r(Ht,{items:o.map(n=>({...n,tag:[n.kind,n.tag].filter(Boolean).join(e(", ","，"))}))})):null}
function Qr({id:t,name:e,count:o,tokens:n,items:i}){let a=g(),d=t==="tools"||t==="mcp",s=i.reduce((l,f)=>l-f.tokens,n),p=t==="system"?a("The host's own","宿主自带"):a("Wrapper text","外层包装文字"),
c=r(u,null,r("i",{className:"cdr-swatch"}),r("span",{className:"cdr-name"},e," ",r("span",{className:"cdr-tag"},o)),r("span",{className:"cdr-figure"},h(n)));return r(N,{label:c},i.length>0&&r(u,null,d&&
r(Le,null),r(Ht,{items:i,switched:d}),s>0&&r("div",{className:"cdr-items"},r(We,{name:p,tokens:s,switched:d}))))}function Ht({items:t,switched:e}){return r(A,{className:"cdr-items",entries:t,first:6},
o=>r(We,{key:o.name,...o,switched:e}))}function We({name:t,title:e,tag:o,warning:n,uses:i,tokens:a,off:d,pattern:s,switched:p,items:c=[]}){let l=g(),f=r(u,null,r("span",{className:"cdr-name",title:e??
void 0},r(P,{text:t})," ",o&&r("span",{className:"cdr-tag"},o)," ",n&&r("span",{className:"cdr-warning"},n)),i&&r("span",{className:i.unused?"cdr-warning":"cdr-tag"},i.unused?l("never used","从未使用"):
T(l,i.uses,"use","次使用")),r("span",{className:"cdr-figure"},h(a))),m=r(N,{label:f},(d||c.length>0)&&r(u,null,d&&r(Ce,{off:d}),c.length>0&&r(Ht,{items:c,switched:p})));return p?r($e,{name:t,pattern:s},
m):m}function Be({report:t,cards:e,onDemand:o}){let n=g(),i=e.filter(({kind:d})=>d==="fault"),a=e.filter(({kind:d,rule:s})=>d==="saving"&&s!=="on-demand");return r("div",{className:"cdr-advice"},r(Ge,{id:"\
faults",heading:n("To fix","需要修复"),cards:i,openFirst:a.length===0,empty:Xr(t,n)}),r(Ge,{id:"savings",heading:n("To save tokens","节省 token"),lead:o,cards:a,openFirst:!0,empty:n("No saving s\
tands out. Open a server, skill or tool to see how to turn it off.","没有明显可省的内容。展开服务器、技能或工具，可查看关闭方法。")}))}function Xr({configProblems:t,losesText:e,
unknown:o},n){return t.length?n("Correct the setting that is named above.","请更正上方提示的设置。"):e?n("Check that the model needs nothing under Left out.","请确认“未发送的内容”中没有模型需要的内容。"):
o.length?n("What is under Not known could not be checked.","“未知”中的内容无法检查。"):n("Nothing is broken.","未发现问题。")}function Ge({id:t,heading:e,lead:o,cards:n,openFirst:i,
empty:a}){return r("section",{"data-cards":t},r("h3",null,e),o,n.length===0&&!o&&r("p",{className:"cdr-note"},a),r(A,{className:"cdr-cards",entries:n,first:3,keyOf:({rule:d})=>d},(d,s)=>r(Zr,{card:d,startsOpen:i&&
s===0})))}function Zr({card:t,startsOpen:e}){let o=g(),{started:n}=H(),{rule:i,kind:a,severity:d,title:s,entries:p,savesTokens:c}=t,l=p.length>1,f=p.filter(v=>v.savesTokens>0).length>1,m={high:o("High\
 priority","高优先级"),medium:o("Medium priority","中优先级"),low:o("Low priority","低优先级")}[d],w=r(u,null,a==="fault"&&r("i",{role:"img","aria-label":m,"data-severity":d}),r("span",{className:"\
cdr-name"},s," ",l&&r("span",{className:"cdr-tag"},h(p.length))),c>0&&r("span",{className:"cdr-figure cdr-saving"},f&&o("about ","约 "),"−",h(c)));return r("article",{className:"cdr-card","data-rul\
e":i},r(N,{label:w,startsOpen:e},r(A,{className:"cdr-findings",entries:p,first:1},v=>r(Er,{entry:v,showSaving:l})),p.some(({switches:v})=>!v.length)&&r(Ue,{entries:p.filter(({switches:v})=>!v.length)},
t.editsText&&$t(void 0,n,o))))}function Ue({entries:t,children:e}){let o=g(),{askAgent:n}=H();return r("footer",null,r("p",null,e),r("button",{type:"button",className:"cdr-button",onClick:()=>n(jr(t,o))},
o("Ask the agent","交给智能体")))}function Er({entry:t,showSaving:e}){let o=g(),{text:n,path:i,line:a,savesTokens:d,switches:s,command:p}=t,{root:c}=H();return r(u,null,i&&s.length===0&&r("div",{
className:"cdr-place",title:i},r(P,{text:pt(i,a,c)})),r("p",null,r(ft,{text:n})," ",e&&d>0&&r("b",null,"−",h(d))),p&&r("div",{className:"cdr-snippet"},r(K,{text:p,label:o("Copy the command","复制命令")})),
s.map(l=>r(et,{key:l.file+l.setting,off:l})),s.length>0&&r(Ue,{entries:[t]}))}function jr(t,e){let o=(a,d)=>`\`${a}${d?`:${d}`:""}\``,n=t.map(({text:a,path:d,line:s,switches:p,command:c})=>p.length?[a,
...p.map(({file:l,how:f,setting:m})=>`${o(l)}
${f}
${m}`)].join(`
`):[d&&o(d,s),a,c].filter(Boolean).join(`
`));return[e("Please act on this advice from Context Doctor, and show me what you changed.","请处理 Context Doctor 的以下建议，并告诉我你改了什么。"),...n].join(`

`)}var to=({state:t},e)=>({dropped:e("dropped","被丢弃"),truncated:e("truncated","被截断"),duplicate:e("duplicate","重复"),invalid:e("invalid","无效"),hidden:e("hidden","已隐藏"),shadowed:e(
"shadowed","被遮蔽"),"not-read":e("not read","未读取")})[t];function qe({report:t}){let e=g(),{root:o}=t.injected.instructions,n=({path:s,source:p})=>s?O(s,o):p,i=t.leftOut.map(s=>({name:s.path?
pt(s.path,s.line,o):s.name,tag:to(s,e),lines:[s.reason]})),a=t.conflicts.map(({name:s,winner:p,shadowed:c})=>({name:s,lines:[e("Used: ","生效：")+n(p),...c.map(l=>e("Shadowed: ","被遮蔽：")+n(l))]})),
d=t.unknown.map(({what:s,why:p})=>({name:s,lines:[p]}));return!i.length&&!a.length&&!d.length?null:r("section",{className:"cdr-section"},r(zt,{name:e("Left out","未发送的内容"),entries:i}),r(zt,
{name:e("Conflicts","同名冲突"),entries:a}),r(zt,{name:e("Not known","未知"),entries:d}))}function zt({name:t,entries:e}){let o=r(u,null,r("span",{className:"cdr-name"},t),r("span",{className:"c\
dr-figure"},h(e.length)));return e.length?r(N,{label:o},r(A,{className:"cdr-entries",entries:e,first:6},({name:n,tag:i,lines:a})=>r(u,null,r(P,{text:n})," ",r("span",{className:"cdr-tag"},i),r("p",null,
a.join(`
`))))):null}var vt=require("react");var eo=4e3;function Ve(t){let[e,o]=(0,vt.useState)(!1);return(0,vt.useEffect)(()=>{o(!1);let n=t?setTimeout(o,eo,!0):void 0;return()=>clearTimeout(n)},[t]),e}function Ke({texts:t}){return r("div",{"ar\
ia-live":"polite"},t.map(e=>e&&r("p",{key:e,className:"cdr-notice"},r(x,{name:"warning"}),e)))}function Je(){let t=g();return r("div",{className:"cdr-loading",role:"status","aria-label":t("Counting","\
正在统计")},r("i",null),r("i",null),r("i",null),r("i",null),r("i",null))}function ro({kind:t,error:e},o){let n="context-doctor install",i=o("Your conversation is not affected.","你的对话不受影响。");
switch(t){case"missing":return{title:o("The engine is missing","找不到引擎"),text:o("The counting is done by Context Doctor’s Python package, which is missing or has moved. Install it from its re\
pository (it is not on PyPI), then run:","统计由 Context Doctor 的 Python 包完成，但它不存在或已被移动。请从项目仓库安装（它不在 PyPI 上），再运行："),command:n};case"\
version":return{title:o("The plugin and its engine differ in version","插件与引擎的版本不一致"),text:o("Run this again, then restart DSH:","请重新运行下面的命令，然后重启 DSH："),
command:n};case"crashed":return{title:o("The engine stopped","引擎已停止"),text:i};case"timeout":return{title:o("The engine did not answer","引擎没有响应"),text:o("It was stopped, and the n\
ext try starts a new one. ","它已被停止，重试时会启动新的引擎。")+i};case"unloaded":return{title:o("The plugin is not running in DSH","插件未在 DSH 中运行"),text:o("Check the r\
ow context-doctor in your profile’s cordis.patch.yml for a wrong value. DSH’s log names the cause.","请检查配置文件 cordis.patch.yml 中 context-doctor 一行的值是否有误，原因见 DSH 的日志。")};case"\
offline":return{title:o("DSH did not answer","DSH 没有响应"),text:o("Check that it is running and that you are logged in.","请确认它仍在运行，且你已登录。")};default:return{title:o(
"The audit failed","审计失败"),text:e||i}}}function Ft({failure:t,onRetry:e}){let o=g(),{title:n,text:i,command:a}=ro(t,o);return r("div",{className:"cdr-trouble",role:"alert"},r("h3",null,n),r("p",
null,i),a&&r(K,{text:a,label:o("Copy the command","复制命令")}),r("button",{type:"button",className:"cdr-button",onClick:e},o("Try again","重试")))}function _t({total:t,unknown:e}){return t.exact?"exact":e.every(({rough:o})=>o)?"about":"least"}function wt({total:t}){return t.severity==="green"&&!t.exact?"none":t.severity}function yt(t,e){return{none:e(
"not exact","非精确值"),green:e("light","轻量"),yellow:e("heavy","偏重"),red:e("very heavy","过重")}[wt(t)]}function oo({subagent:t,total:e},o,n){return t?n("This subagent’s latest request",
"此子代理的最近一次请求"):o?e.billedPromptTokens?n("Latest request","最近一次请求"):n("Next request","下一次请求"):n("Predicted for the first request","首次请求的预测值")}
function Ye({report:t,parts:e,started:o}){let n=g(),{tokens:i,stockTokens:a}=t.total,d={exact:"",about:n("about","约"),least:n("at least","至少")}[_t(t)],s=h(Math.min(i,a)),p=h(Math.max(0,i-a));return r(
"section",{className:"cdr-total","data-tone":wt(t)},r("p",{className:"cdr-reading",role:"status"},d&&r("span",null,d),r("strong",null,h(i)),r("span",null,n("tokens in every request","token / 每次请求")),
r("span",{className:"cdr-verdict"},yt(t,n))),r("div",{className:"cdr-bar","aria-hidden":"true"},e.map(({id:c,tokens:l})=>l>0&&r("i",{key:c,"data-part":c,style:{flex:l}}))),r("p",{className:"cdr-captio\
n"},r("span",null,n(`${s} stock, ${p} added`,`宿主自带 ${s}，另外添加 ${p}`)),r("span",null,oo(t,o,n))))}var Qe="[data-composer-input]";function Xe({audit:t,composer:e,anchor:o,notice:n,onClose:i}){let a=g(),d=R("usage",{sessionId:e.sessionId},t.value),s=Qt(e),p=Ve(t.loading),c=a("Still waiting for the e\
ngine…","仍在等待引擎响应…");function l(){t.refresh(),d.refresh()}function f(){o.focus(),i()}function m(w){o.closest(`:has(${Qe})`)?.querySelector(Qe)?.focus(),i(),s(w)}return r(u,null,r("\
header",{className:"cdr-header"},r("h2",null,"Context Doctor"),r("button",{type:"button",className:"cdr-icon-button","aria-label":a("Refresh","刷新"),title:a("Refresh","刷新"),"aria-busy":t.loading,
onClick:l},r(x,{name:"refresh"})),r("button",{type:"button",className:"cdr-icon-button","aria-label":a("Close","关闭"),onClick:f},r(x,{name:"close"}))),r("section",{className:"cdr-body","data-scroll\
er":!0,tabIndex:0,"aria-label":a("Report","报告")},r(Ke,{texts:[n,p&&c,...t.value?.configProblems??[]]}),t.failure?r(Ft,{failure:t.failure,onRetry:l}):t.value?r(ut,{fallback:r(Ft,{failure:{kind:"int\
ernal",error:""},onRetry:l})},r(Re,{report:t.value,onSaved:t.refresh},r(no,{report:t.value,usage:d,composer:e,askAgent:m}))):r(Je,null)))}function no({report:t,usage:e,composer:o,askAgent:n}){let i=g(),
a=!o.useSession(w=>w.blank),{root:d}=t.injected.instructions,p=!e.failure&&e.value?.tokens===t.total.tokens?e.value:void 0,c=ze(t,p?.items??[],i),l=R("on-demand",{sessionId:o.sessionId},t),f=Mt(t.onDemand)&&
r(Ae,{offer:t.onDemand,informed:l}),m=e.failure?i("The session logs could not be read, so uses are not shown.","无法读取会话日志，暂不显示使用次数。"):i("Reading the session logs for\
 uses…","正在从会话日志统计使用次数…");return r(Lt.Provider,{value:{root:d,started:a,askAgent:n}},r("div",{className:"cdr-columns"},r("div",null,r(Ye,{report:t,parts:c,started:a}),r(Fe,
{parts:c}),r(_e,{parts:c}),r("p",{className:"cdr-note cdr-usage"},p?.summary??m)),r("div",{className:"cdr-actions"},r(Be,{report:t,cards:p?.cards??t.cards,onDemand:f}),r(qe,{report:t})),r("div",null,r(
xe,{...o,resident:t.total.tokens}))))}var Y=require("react"),Ee=require("react-dom"),U=12,io=800,Ze={below:700,width:440},Wt={least:560,most:720},ao='a[href], button:enabled, input:enabled, [tabindex="0"]';function so(t){let{top:e,right:o}=t.
getBoundingClientRect(),n=innerWidth<Ze.below?Ze.width:io,i=Math.min(n,innerWidth-2*U),a=Math.max(U,Math.min(o-i*.55,innerWidth-U-i));if(e-2*U>=Wt.least){let s=Math.min(Wt.most,e-2*U);return{width:i,left:a,
maxHeight:s,bottom:innerHeight-e+U}}let d=Math.min(Wt.most,innerHeight-2*U);return{width:i,left:a,maxHeight:d,top:(innerHeight-d)/2}}function co(t,e){let o=[...t.querySelectorAll(ao)];e.shiftKey&&o.reverse();
let n=document.activeElement;n!==o.at(-1)&&n!==t&&t.contains(n)||(e.preventDefault(),o[0]?.focus())}function je({anchor:t,label:e,onClose:o,children:n}){let i=(0,Y.useRef)(null),[,a]=(0,Y.useState)({});
return(0,Y.useEffect)(()=>{let d=i.current;if(!d)return;let s=()=>d.querySelector("[data-scroller]")?.focus({preventScroll:!0});s();let p=new MutationObserver(()=>{document.activeElement===document.body&&
s()});p.observe(d,{childList:!0,subtree:!0});let c=w=>{w.composedPath().some(v=>v===t||v===d)||o()},l=w=>{w.key==="Tab"&&co(d,w),w.key==="Escape"&&(w.stopPropagation(),t.focus(),o())},f=new AbortController,
{signal:m}=f;return addEventListener("resize",()=>requestAnimationFrame(()=>a({})),{signal:m}),addEventListener("pointerdown",c,{signal:m,capture:!0}),addEventListener("keydown",l,{signal:m,capture:!0}),
()=>{f.abort(),p.disconnect()}},[t,o]),(0,Ee.createPortal)(r("div",{ref:i,className:"cdr-panel",role:"dialog","aria-label":e,tabIndex:-1,style:so(t)},n),document.body)}var po=3e4;function tr(t){let e=g(),o=R("audit",{sessionId:t.sessionId},uo(t)),n=(0,_.useRef)(null),[i,a]=(0,_.useState)(),d=(0,_.useCallback)(()=>a(void 0),[]);function s(v){n.current&&a({anchor:n.current,
notice:v}),o.refresh()}let p=t.useSession(v=>v.blank);Kt(t.sessionId,v=>p&&s(v)),lo(()=>p&&o.refresh());let c=o.failure?void 0:o.value,l=c?.total.tokens??0,f=c?{exact:"",about:"≈",least:"≥"}[_t(c)]:
"",m=c?f+ce(l):"",w=c?e(`${f}${h(l)} tokens in every request, ${yt(c,e)}`,`每次请求 ${f}${h(l)} token，${yt(c,e)}`):o.failure?e("unavailable","暂不可用"):e("counting","正在统计");return r(
u,null,r("button",{ref:n,type:"button",className:"cdr-ring","data-tone":c?wt(c):"none","aria-label":`Context Doctor: ${w}${m&&`, ${m}`}`,title:`Context Doctor: ${w}`,"aria-haspopup":"dialog","aria-exp\
anded":!!i,onClick:()=>i?d():s()},r("svg",{viewBox:"0 0 16 16","aria-hidden":"true"},r("circle",{cx:"8",cy:"8",r:"6.5"}),c&&r("circle",{className:"cdr-arc",cx:"8",cy:"8",r:"6.5",pathLength:1,strokeDasharray:`${Math.
min(1,l/po)} 1`}),o.failure&&r("path",{d:"M8 5v3.4M8 11v.01"})),m&&r("span",null,m)),i&&r(je,{anchor:i.anchor,label:"Context Doctor",onClose:d},r(Xe,{audit:o,composer:t,...i,onClose:d})))}function lo(t){
(0,_.useEffect)(()=>(addEventListener("focus",t),()=>removeEventListener("focus",t)))}function uo({useSession:t,useProjection:e}){let o=t(a=>a.running),n=e("contextPressure"),i=[e("agentPreset"),e("mo\
delSelection")];return JSON.stringify([o||n?.projectedTokens,i])}var er=`.cdr-ring,.cdr-total{--cdr-tone: var(--dsw-alias-label-tertiary);&[data-tone=green]{--cdr-tone: var(--dsw-alias-state-success-primary)}&[data-tone=yellow]{--cdr-tone: var(--dsw-alias-state-war\
n-primary)}&[data-tone=red]{--cdr-tone: var(--dsw-alias-state-error-primary)}}.cdr-ring{display:inline-flex;flex:none;align-items:center;gap:5px;height:28px;padding:0 6px;border:0;border-radius:8px;ba\
ckground:none;color:var(--dsw-alias-label-secondary);font:12px / 1 var(--ds-font-family-code);cursor:pointer;&:hover,&[aria-expanded=true]{background:var(--dsw-alias-interactive-bg-hover)}& svg{width:\
16px;height:16px;fill:none;stroke:var(--dsw-alias-border-l3);stroke-width:2;stroke-linecap:round}& path{stroke:var(--dsw-alias-state-warn-primary);stroke-width:1.6}@media(width<520px){& span{display:n\
one}}}.cdr-arc{stroke:var(--cdr-tone);rotate:-90deg;transform-origin:center}.cdr-ring:focus-visible,.cdr-panel :focus-visible{outline:2px solid var(--dsw-alias-state-business-primary);outline-offset:-\
2px}
`;var mo=["slots","locale"];function go(t){try{jt(t),Yt(t),Vt(t),oe(t),X(t,er+ve+be+he+we),X(t,ge),at(t,"context-doctor",0,tr),me(t)}catch(e){console.error("context-doctor:",e)}}
return module.exports}})
