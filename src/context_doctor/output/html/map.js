// Built from plugin/src by `npm run build`. Do not edit.
/*! Includes d3-hierarchy, under the ISC licence:

Copyright 2010-2026 Mike Bostock

Permission to use, copy, modify, and/or distribute this software for any purpose
with or without fee is hereby granted, provided that the above copyright notice
and this permission notice appear in all copies.

THE SOFTWARE IS PROVIDED "AS IS" AND THE AUTHOR DISCLAIMS ALL WARRANTIES WITH
REGARD TO THIS SOFTWARE INCLUDING ALL IMPLIED WARRANTIES OF MERCHANTABILITY AND
FITNESS. IN NO EVENT SHALL THE AUTHOR BE LIABLE FOR ANY SPECIAL, DIRECT,
INDIRECT, OR CONSEQUENTIAL DAMAGES OR ANY DAMAGES WHATSOEVER RESULTING FROM LOSS
OF USE, DATA OR PROFITS, WHETHER IN AN ACTION OF CONTRACT, NEGLIGENCE OR OTHER
TORTIOUS ACTION, ARISING OUT OF OR IN CONNECTION WITH THE USE OR PERFORMANCE OF
THIS SOFTWARE.
*/
"use strict";(()=>{function ue(e){var n=0,t=e.children,r=t&&t.length;if(!r)n=1;else for(;--r>=0;)n+=t[r].value;e.value=n}function le(){return this.eachAfter(ue)}function oe(e,n){let t=-1;for(let r of this)e.call(n,r,++t,
this);return this}function ce(e,n){for(var t=this,r=[t],a,s,i=-1;t=r.pop();)if(e.call(n,t,++i,this),a=t.children)for(s=a.length-1;s>=0;--s)r.push(a[s]);return this}function fe(e,n){for(var t=this,r=[t],
a=[],s,i,u,c=-1;t=r.pop();)if(a.push(t),s=t.children)for(i=0,u=s.length;i<u;++i)r.push(s[i]);for(;t=a.pop();)e.call(n,t,++c,this);return this}function de(e,n){let t=-1;for(let r of this)if(e.call(n,r,
++t,this))return r}function he(e){return this.eachAfter(function(n){for(var t=+e(n.data)||0,r=n.children,a=r&&r.length;--a>=0;)t+=r[a].value;n.value=t})}function pe(e){return this.eachBefore(function(n){
n.children&&n.children.sort(e)})}function ge(e){for(var n=this,t=me(n,e),r=[n];n!==t;)n=n.parent,r.push(n);for(var a=r.length;e!==t;)r.splice(a,0,e),e=e.parent;return r}function me(e,n){if(e===n)return e;
var t=e.ancestors(),r=n.ancestors(),a=null;for(e=t.pop(),n=r.pop();e===n;)a=e,e=t.pop(),n=r.pop();return a}function ye(){for(var e=this,n=[e];e=e.parent;)n.push(e);return n}function xe(){return Array.
from(this)}function ve(){var e=[];return this.eachBefore(function(n){n.children||e.push(n)}),e}function we(){var e=this,n=[];return e.each(function(t){t!==e&&n.push({source:t.parent,target:t})}),n}function*Me(){
var e=this,n,t=[e],r,a,s;do for(n=t.reverse(),t=[];e=n.pop();)if(yield e,r=e.children)for(a=0,s=r.length;a<s;++a)t.push(r[a]);while(t.length)}function B(e,n){e instanceof Map?(e=[void 0,e],n===void 0&&
(n=Le)):n===void 0&&(n=Te);for(var t=new O(e),r,a=[t],s,i,u,c;r=a.pop();)if((i=n(r.data))&&(c=(i=Array.from(i)).length))for(r.children=i,u=c-1;u>=0;--u)a.push(s=i[u]=new O(i[u])),s.parent=r,s.depth=r.
depth+1;return t.eachBefore(be)}function Ee(){return B(this).eachBefore(ke)}function Te(e){return e.children}function Le(e){return Array.isArray(e)?e[1]:null}function ke(e){e.data.value!==void 0&&(e.value=
e.data.value),e.data=e.data.data}function be(e){var n=0;do e.height=n;while((e=e.parent)&&e.height<++n)}function O(e){this.data=e,this.depth=this.height=0,this.parent=null}O.prototype=B.prototype={constructor:O,
count:le,each:oe,eachAfter:fe,eachBefore:ce,find:de,sum:he,sort:pe,path:ge,ancestors:ye,descendants:xe,leaves:ve,links:we,copy:Ee,[Symbol.iterator]:Me};function G(e,n,t,r,a){for(var s=e.children,i,u=-1,c=s.length,f=e.value&&(r-n)/e.value;++u<c;)i=s[u],i.y0=t,i.y1=a,i.x0=n,i.x1=n+=i.value*f}function Ne(e,n){this._=e,this.parent=null,this.children=null,this.A=null,this.a=this,this.z=0,this.m=0,this.c=0,this.s=0,this.t=null,this.i=n}Ne.prototype=Object.create(O.prototype);function U(e,n,t,r,a){for(var s=e.children,i,u=-1,c=s.length,f=e.value&&(a-t)/e.value;++u<c;)i=s[u],i.x0=n,i.x1=r,i.y0=t,i.y1=t+=i.value*f}var J=(1+Math.sqrt(5))/2;function K(e,n,t,r,a,s){for(var i=[],
u=n.children,c,f,v=0,m=0,T=u.length,p,w,g=n.value,o,h,M,E,y,d,x;v<T;){p=a-t,w=s-r;do o=u[m++].value;while(!o&&m<T);for(h=M=o,d=Math.max(w/p,p/w)/(g*e),x=o*o*d,y=Math.max(M/x,x/h);m<T;++m){if(o+=f=u[m].
value,f<h&&(h=f),f>M&&(M=f),x=o*o*d,E=Math.max(M/x,x/h),E>y){o-=f;break}y=E}i.push(c={value:o,dice:p<w,children:u.slice(v,m)}),c.dice?G(c,t,r,a,g?r+=w*o/g:s):U(c,t,r,g?t+=p*o/g:a,s),g-=o,v=m}return i}
var X=(function e(n){function t(r,a,s,i,u){K(n,r,a,s,i,u)}return t.ratio=function(r){return e((r=+r)>1?r:1)},t})(J);var Ie=(function e(n){function t(r,a,s,i,u){if((c=r._squarify)&&c.ratio===n)for(var c,f,v,m,T=-1,p,w=c.length,g=r.value;++T<w;){for(f=c[T],v=f.children,m=f.value=0,p=v.length;m<p;++m)f.value+=v[m].value;
f.dice?G(f,a,s,i,g?s+=(u-s)*f.value/g:u):U(f,a,s,g?a+=(i-a)*f.value/g:i,u),g-=f.value}else r._squarify=c=K(n,r,a,s,i,u),c.ratio=n}return t.ratio=function(r){return e((r=+r)>1?r:1)},t})(J);var L=JSON.parse(document.getElementById("labels")?.textContent??""),P=[...document.querySelectorAll("[data-layer]")].map(_e);function _e(e){let n;return{name:e.dataset.layer??"",title:e.dataset.title??
"",content(){if(n)return n;let{cards:t,root:r}=JSON.parse(e.textContent??""),a=B(r).sum(s=>s.size??0).sort((s,i)=>(i.value??0)-(s.value??0));return n={cards:t,root:a},n}}}var q=["red","yellow","dim"];
function k({data:e,parent:n}){return e.path??`${n?k(n):""}:${e.line??e.name}`}function _(e){return e.data.kind==="folder"||!e.parent?e:_(e.parent)}function l(e,n,...t){let r=document.createElement(e);n&&(r.className=n);for(let a of t)a&&r.append(a);return r}function I(e,n,t){return e.setAttribute("aria-label",n),t&&e.setAttribute("role",t),e}function S(e,n=[]){
return[e,...n].join(" ")}function z(e,n,...t){return e?Object.assign(l("a",n,...t),{href:e}):l("div",n,...t)}function H(e=""){return e.split(/(?<=\/)/).flatMap((n,t)=>t?[l("wbr",""),n]:n)}var Ae=3,W=50;function Z(e,n){let{kind:t,name:r,figure:a,path:s,marks:i,remarks:u=[],tables:c=[]}=e.data,f=l("h3","",...H(t==="part"||!e.parent?r:s??r));f.tabIndex=-1;function v(o,h,M,E){if(!h.length)
return[];let y=l("ul",""),d=l("button","more",L.more),x=A=>{let j=y.children.length;return y.append(...h.slice(j,j+A).map(se=>l("li","",E(se)))),d.hidden=y.children.length===h.length,y.children[j]};return d.
onclick=()=>x(W)?.querySelector("a")?.focus(),x(M),[l("h4","",o),y,d]}function m({label:o,figure:h,share:M=0,remark:E,marks:y,target:d}){let x=l("span","",...H(o),E&&l("i","",E)),A=z(d&&n(d),S("row",y),
x,l("b","",h));return A.style.setProperty("--share",String(M)),d&&(A.dataset.target=d),A}function T([o,{tag:h,head:M,text:E,style:y}]){let d=_(o)===_(e),x=l("div","",l("b","",...H(M)),d&&l("p","",E)),
A=o===e?void 0:n(k(o));return z(A,"note",l("span",`tag ${y}`,h),x)}let p=e.descendants().flatMap(o=>(o.data.notes??[]).map(h=>[o,h])).sort(([,o],[,h])=>q.indexOf(o.style)-q.indexOf(h.style)),w=e.children??
[],g=o=>m({label:o.data.name,figure:o.data.figure,marks:o.data.marks,target:k(o)});return[f,l("p","place dim",t==="part"&&k(e)),l("p","figure",l("b","",a)," ",a&&L.units[t]),l("p",S("remarks",i),u.join(
" ")),...v(`${L.notes} (${p.length})`,p,Ae,T),...c.flatMap(({title:o,rows:h})=>v(o,h,W,m)),...v(`${L.children} (${w.length})`,w,W,g)]}var Y=22,Se=7,Re={folder:3,file:3,part:1},ze={folder:3,file:0,part:0},He=X.ratio(1.3);function ee(e,n){let t=new Map;function r(i,u,c,f,v,m){let T=u.children??[],w=(v-c)*(m-f)/T.length<900?1:Re[T[0]?.
data.kind??"part"];He(u,c,f,v+w,m+w);for(let g of T){let[o,h]=[Math.round(g.x0),Math.round(g.y0)],[M,E]=[Math.round(g.x1)-o-w,Math.round(g.y1)-h-w];if(!(M>=1&&E>=1))continue;let y=a(g,M,E);y.style.cssText+=
`left:${o}px;top:${h}px;width:${M}px;height:${E}px`,i.append(y),t.set(g,y)}}function a(i,u,c){let{kind:f,name:v,figure:m,marks:T}=i.data,p=l("div",S(`tile ${f}`,T));p.title=`${i.data.path??v}
${m}`,p.dataset.id=k(i),f==="folder"&&Q(p,i);let w=f==="file"&&i.parent!==n&&i.parent?.children?.length===1,g=w?14:Y+18,o=!!(i.value&&i.children)&&u>=48&&c>=g,h=!w&&u>=(f==="part"?54:40)&&c>=Y-2;if(h){
let d=m.length+(o?Math.min(v.length,8)+1:0),x=u>=Se*d+12&&(o||c>=40);p.append(l("div","label",l("span","",v),x&&l("b","",m))),f==="part"&&c>=56&&p.classList.add("tall")}if(o){let d=ze[f];r(p,i,d,h?Y:0,
u-d,c-d)}let M=o?[i]:i.descendants();p.classList.add(o?"open":"closed");for(let d of["over","cut"])M.some(({data:x})=>x.marks?.includes(d))&&p.classList.add(d);let E=M.flatMap(({data:d})=>d.notes??[]),
y=q.find(d=>E.some(x=>x.style===d));return y&&u>=14&&c>=14&&(p.dataset.note=y),p}let s=l("div","sheet");return Q(s,_(n)),n.value&&n.children&&r(s,n,0,0,e.clientWidth,e.clientHeight),e.replaceChildren(
s),t}function Q(e,{data:n}){e.style.setProperty("--heat",String(n.heat??0)),e.classList.add(n.marks?.includes("over")?"warm":"cool")}var V=l("div","cards"),F=I(l("nav","trail"),L.trail),D=I(l("div","canvas"),L.title,"img"),N=I(l("div","panel"),L.details,"region"),ne=P.map(e=>{let n=Object.assign(l("input",""),{type:"radio",name:"la\
yer",value:e.name});return n.onchange=()=>location.assign(C(e)(k(b))),l("label","",n,l("span","",e.title))}),Oe=Object.entries(L.legend).map(([e,n])=>l("li","",l("span",`key ${e}`),n));N.tabIndex=0;var R,
b,$=new Map;function C({name:e}){return n=>`#${new URLSearchParams({host:e,at:n})}`}function te(){return b.children?b:b.parent??b}function qe({label:e,figure:n,remark:t,marks:r,target:a}){let s=[l("sp\
an","",e),l("b","",n),l("span","",...H(t))];return z(a&&C(R)(a),S("stat",r),...s)}function re(){$=ee(D,te()),$.size||D.append(l("p","dim",L.empty)),$.get(b)?.classList.add("selected")}function ie(){let e=new URLSearchParams(
location.hash.slice(1));R=P.find(({name:u})=>u===e.get("host"))??P[0];let{root:n,cards:t}=R.content(),r=e.get("at");b=r&&n.find(u=>k(u)===r)||n;let a=C(R),s=[V,F,N].some(u=>u.contains(document.activeElement));
for(let u of ne.map(c=>c.control))u.checked=u.value===R.name;V.replaceChildren(...t.map(qe));let i=n.path(b).map(u=>z(a(k(u)),"",u.data.name));i.at(-1)?.setAttribute("aria-current","location"),F.replaceChildren(
...i),N.replaceChildren(...Z(b,a)),N.scrollTop=0,s&&N.querySelector("h3")?.focus({preventScroll:!0}),re()}function ae({target:e}){let n=e.closest("[data-target]")?.dataset.target;for(let t of $.values())
t.classList.toggle("pointed",t.dataset.id===n)}D.onclick=({target:e})=>{let n=e.closest(".tile"),[t]=[...$].find(([,s])=>s===n)??[];if(!t)return;let r=_(t),a=t.data.notes||r.depth<=te().depth?t:r;location.
assign(C(R)(k(a)))};N.addEventListener("pointerover",ae);N.addEventListener("focusin",ae);N.onkeydown=e=>{let n={ArrowDown:1,ArrowUp:-1}[e.key];if(!n)return;let t=[...N.querySelectorAll("a, button:not\
([hidden])")],r=t[t.indexOf(document.activeElement)+n];r&&e.preventDefault(),r?.focus()};addEventListener("keydown",({key:e})=>{e==="Escape"&&b.parent&&location.assign(C(R)(k(b.parent)))});addEventListener(
"hashchange",ie);addEventListener("resize",re);document.getElementById("map")?.append(l("div","top",l("h2","",L.title),I(l("div","switch",...ne),L.switch,"radiogroup")),V,l("div","board",l("div","view",
F,D,l("ul","legend",...Oe)),N),l("p","help dim",L.help));ie();})();
