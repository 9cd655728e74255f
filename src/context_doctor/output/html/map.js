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
"use strict";(()=>{function le(e){var n=0,t=e.children,r=t&&t.length;if(!r)n=1;else for(;--r>=0;)n+=t[r].value;e.value=n}function oe(){return this.eachAfter(le)}function ce(e,n){let t=-1;for(let r of this)e.call(n,r,++t,
this);return this}function fe(e,n){for(var t=this,r=[t],a,s,i=-1;t=r.pop();)if(e.call(n,t,++i,this),a=t.children)for(s=a.length-1;s>=0;--s)r.push(a[s]);return this}function de(e,n){for(var t=this,r=[t],
a=[],s,i,l,c=-1;t=r.pop();)if(a.push(t),s=t.children)for(i=0,l=s.length;i<l;++i)r.push(s[i]);for(;t=a.pop();)e.call(n,t,++c,this);return this}function he(e,n){let t=-1;for(let r of this)if(e.call(n,r,
++t,this))return r}function pe(e){return this.eachAfter(function(n){for(var t=+e(n.data)||0,r=n.children,a=r&&r.length;--a>=0;)t+=r[a].value;n.value=t})}function ge(e){return this.eachBefore(function(n){
n.children&&n.children.sort(e)})}function me(e){for(var n=this,t=ye(n,e),r=[n];n!==t;)n=n.parent,r.push(n);for(var a=r.length;e!==t;)r.splice(a,0,e),e=e.parent;return r}function ye(e,n){if(e===n)return e;
var t=e.ancestors(),r=n.ancestors(),a=null;for(e=t.pop(),n=r.pop();e===n;)a=e,e=t.pop(),n=r.pop();return a}function xe(){for(var e=this,n=[e];e=e.parent;)n.push(e);return n}function ve(){return Array.
from(this)}function we(){var e=[];return this.eachBefore(function(n){n.children||e.push(n)}),e}function Me(){var e=this,n=[];return e.each(function(t){t!==e&&n.push({source:t.parent,target:t})}),n}function*ke(){
var e=this,n,t=[e],r,a,s;do for(n=t.reverse(),t=[];e=n.pop();)if(yield e,r=e.children)for(a=0,s=r.length;a<s;++a)t.push(r[a]);while(t.length)}function $(e,n){e instanceof Map?(e=[void 0,e],n===void 0&&
(n=Ee)):n===void 0&&(n=Te);for(var t=new H(e),r,a=[t],s,i,l,c;r=a.pop();)if((i=n(r.data))&&(c=(i=Array.from(i)).length))for(r.children=i,l=c-1;l>=0;--l)a.push(s=i[l]=new H(i[l])),s.parent=r,s.depth=r.
depth+1;return t.eachBefore(Ne)}function Le(){return $(this).eachBefore(be)}function Te(e){return e.children}function Ee(e){return Array.isArray(e)?e[1]:null}function be(e){e.data.value!==void 0&&(e.value=
e.data.value),e.data=e.data.data}function Ne(e){var n=0;do e.height=n;while((e=e.parent)&&e.height<++n)}function H(e){this.data=e,this.depth=this.height=0,this.parent=null}H.prototype=$.prototype={constructor:H,
count:oe,each:ce,eachAfter:de,eachBefore:fe,find:he,sum:pe,sort:ge,path:me,ancestors:xe,descendants:ve,leaves:we,links:Me,copy:Le,[Symbol.iterator]:ke};function F(e,n,t,r,a){for(var s=e.children,i,l=-1,c=s.length,o=e.value&&(r-n)/e.value;++l<c;)i=s[l],i.y0=t,i.y1=a,i.x0=n,i.x1=n+=i.value*o}function _e(e,n){this._=e,this.parent=null,this.children=null,this.A=null,this.a=this,this.z=0,this.m=0,this.c=0,this.s=0,this.t=null,this.i=n}_e.prototype=Object.create(H.prototype);function G(e,n,t,r,a){for(var s=e.children,i,l=-1,c=s.length,o=e.value&&(a-t)/e.value;++l<c;)i=s[l],i.x0=n,i.x1=r,i.y0=t,i.y1=t+=i.value*o}var U=(1+Math.sqrt(5))/2;function K(e,n,t,r,a,s){for(var i=[],
l=n.children,c,o,x=0,m=0,L=l.length,M,y,d=n.value,g,f,h,p,k,w,v;x<L;){M=a-t,y=s-r;do g=l[m++].value;while(!g&&m<L);for(f=h=g,w=Math.max(y/M,M/y)/(d*e),v=g*g*w,k=Math.max(h/v,v/f);m<L;++m){if(g+=o=l[m].
value,o<f&&(f=o),o>h&&(h=o),v=g*g*w,p=Math.max(h/v,v/f),p>k){g-=o;break}k=p}i.push(c={value:g,dice:M<y,children:l.slice(x,m)}),c.dice?F(c,t,r,a,d?r+=y*g/d:s):G(c,t,r,d?t+=M*g/d:a,s),d-=g,x=m}return i}
var X=(function e(n){function t(r,a,s,i,l){K(n,r,a,s,i,l)}return t.ratio=function(r){return e((r=+r)>1?r:1)},t})(U);var Ie=(function e(n){function t(r,a,s,i,l){if((c=r._squarify)&&c.ratio===n)for(var c,o,x,m,L=-1,M,y=c.length,d=r.value;++L<y;){for(o=c[L],x=o.children,m=o.value=0,M=x.length;m<M;++m)o.value+=x[m].value;
o.dice?F(o,a,s,i,d?s+=(l-s)*o.value/d:l):G(o,a,s,d?a+=(i-a)*o.value/d:i,l),d-=o.value}else r._squarify=c=K(n,r,a,s,i,l),c.ratio=n}return t.ratio=function(r){return e((r=+r)>1?r:1)},t})(U);function Y(e){return $(e.root).sum(n=>n.size??0).sort((n,t)=>(t.value??0)-(n.value??0))}function T({data:e,parent:n}){return e.path??`${n?T(n):""}:${e.line??e.name}`}function u(e,n,...t){let r=document.createElement(e);n&&(r.className=n);for(let a of t)a&&r.append(a);return r}function q(e,n,t){return e.setAttribute("aria-label",n),t&&e.setAttribute("role",t),e}function R(e,n=[]){
return[e,...n].join(" ")}function S(e,n,...t){return e?Object.assign(u("a",n,...t),{href:e}):u("div",n,...t)}var Ae=3,D=50,J=["red","yellow","dim"];function Z(e,n,t){let{kind:r,name:a,figure:s,path:i,marks:l,remarks:c=[],tables:o=[]}=e.data,x=u("h3","",r==="part"||!e.parent?a:i??a);x.tabIndex=-1;function m(f,h,p,k){
if(!h.length)return[];let w=u("ul",""),v=u("button","more",n.more),z=A=>{let B=w.children.length;return w.append(...h.slice(B,B+A).map(ue=>u("li","",k(ue)))),v.hidden=w.children.length===h.length,w.children[B]};
return v.onclick=()=>z(D)?.querySelector("a")?.focus(),z(p),[u("h4","",f),w,v]}function L({label:f,figure:h,share:p=0,remark:k,marks:w,target:v}){let z=u("span","",f,k&&u("i","",k)),A=S(v&&t(v),R("row",
w),z,u("b","",h));return A.style.setProperty("--share",String(p)),v&&(A.dataset.target=v),A}function M([f,{tag:h,head:p,text:k,style:w}]){let v=f===e||r!=="folder",z=u("div","",u("b","",p),v&&u("p","",
k)),A=v?void 0:t(T(f));return S(A,"note",u("span",`tag ${w}`,h),z)}let y=e.descendants().flatMap(f=>(f.data.notes??[]).map(h=>[f,h])).sort(([,f],[,h])=>J.indexOf(f.style)-J.indexOf(h.style)),d=e.children??
[],g=f=>L({label:f.data.name,figure:f.data.figure,marks:f.data.marks,target:T(f)});return[x,u("p","place dim",r==="part"&&T(e)),u("p","figure",u("b","",s)," ",s&&n.units[r]),u("p",R("remarks",l),c.join(
" ")),...m(`${n.notes} (${y.length})`,y,Ae,M),...o.flatMap(({title:f,rows:h})=>m(f,h,D,L)),...m(`${n.children} (${d.length})`,d,D,g)]}var P=22,Re={folder:3,file:3,part:1},ze={folder:3,file:0,part:0},Se=X.ratio(1.3);function ee(e,n){let t=new Map;function r(l,c,o,x,m,L){let M=c.children??[],d=(m-o)*(L-x)/M.length<900?1:Re[M[0]?.data.
kind??"part"];Se(c,o,x,m+d,L+d);for(let g of M){let[f,h]=[Math.round(g.x0),Math.round(g.y0)],[p,k]=[Math.round(g.x1)-f-d,Math.round(g.y1)-h-d];if(!(p>=1&&k>=1))continue;let w=a(g,p,k);w.style.cssText+=
`left:${f}px;top:${h}px;width:${p}px;height:${k}px`,l.append(w),t.set(g,w)}}function a(l,c,o){let{kind:x,name:m,figure:L,marks:M}=l.data,y=u("div",R(`tile ${x}`,M));y.title=`${l.data.path??m}
${L}`,y.dataset.id=T(l),x==="folder"&&Q(y,l);let d=!!(l.value&&l.children)&&c>=48&&o>=P+18,f=!(d&&x==="file"&&l.parent?.children?.length===1)&&c>=(x==="part"?60:40)&&o>=P-2;if(f){let p=d?c>=104:o>=40;
y.append(u("div","label",u("span","",m),p&&u("b","",L)))}if(d){let p=ze[x];r(y,l,p,f?P:0,c-p,o-p)}let h=d?[l]:l.descendants();y.classList.add(d?"open":"closed");for(let p of["over","cut"])h.some(({data:k})=>k.
marks?.includes(p))&&y.classList.add(p);return h.some(({data:p})=>p.notes)&&y.classList.add("noted"),y}let s=n.ancestors().find(({data:l})=>l.kind==="folder")??n,i=u("div","sheet");return Q(i,s),r(i,n,
0,0,e.clientWidth,e.clientHeight),e.replaceChildren(i),t}function Q(e,{data:n}){e.style.setProperty("--heat",String(n.heat??0)),e.classList.add(n.marks?.includes("over")?"warm":"cool")}var{labels:_,layers:j}=JSON.parse(document.getElementById("map-data")?.textContent??""),ne=new Map,W=u("div","cards"),V=q(u("nav","trail"),_.trail),C=q(u("div","canvas"),_.title,"img"),N=q(u("div","pa\
nel"),_.details,"region"),te=j.map(e=>{let n=Object.assign(u("input",""),{type:"radio",name:"layer",value:e.name});return n.onchange=()=>location.assign(O(e)(T(E))),u("label","",n,u("span","",e.title))}),
He=Object.entries(_.legend).map(([e,n])=>u("li","",u("span",`key ${e}`),n));N.tabIndex=0;var b,E,I=new Map;function O({name:e}){return n=>`#${new URLSearchParams({host:e,at:n})}`}function re(){return E.
children?E:E.parent??E}function qe({label:e,figure:n,remark:t,marks:r,target:a}){let s=[u("span","",e),u("b","",n),u("span","",t)];return S(a&&O(b)(a),R("stat",r),...s)}function ie(){I=ee(C,re()),I.size||
C.append(u("p","dim",_.empty)),I.get(E)?.classList.add("selected")}function ae(){let e=new URLSearchParams(location.hash.slice(1));b=j.find(({name:i})=>i===e.get("host"))??j[0];let n=ne.get(b)??Y(b);ne.
set(b,n);let t=e.get("at");E=t&&n.find(i=>T(i)===t)||n;let r=O(b),a=[W,V,N].some(i=>i.contains(document.activeElement));for(let i of te.map(l=>l.control))i.checked=i.value===b.name;W.replaceChildren(...b.
cards.map(qe));let s=n.path(E).map(i=>S(r(T(i)),"",i.data.name));s.at(-1)?.setAttribute("aria-current","location"),V.replaceChildren(...s),N.replaceChildren(...Z(E,_,r)),N.scrollTop=0,a&&N.querySelector(
"h3")?.focus({preventScroll:!0}),ie()}function se({target:e}){let n=e.closest("[data-target]")?.dataset.target;for(let t of I.values())t.classList.toggle("pointed",t.dataset.id===n)}C.onclick=({target:e})=>{
let n=e.closest(".tile"),[t]=[...I].find(([,s])=>s===n)??[];if(!t)return;let r=t.ancestors().find(({data:s})=>s.kind==="folder")??t,a=t.data.notes||r.depth<=re().depth?t:r;location.assign(O(b)(T(a)))};
N.addEventListener("pointerover",se);N.addEventListener("focusin",se);N.onkeydown=e=>{let n={ArrowDown:1,ArrowUp:-1}[e.key];if(!n)return;let t=[...N.querySelectorAll("a, button:not([hidden])")],r=t[t.
indexOf(document.activeElement)+n];r&&e.preventDefault(),r?.focus()};addEventListener("keydown",({key:e})=>{e==="Escape"&&E.parent&&location.assign(O(b)(T(E.parent)))});addEventListener("hashchange",ae);
addEventListener("resize",ie);document.getElementById("map")?.append(u("div","top",u("h2","",_.title),q(u("div","switch",...te),_.switch,"radiogroup")),W,u("div","board",u("div","view",V,C,u("ul","leg\
end",...He)),N),u("p","help dim",_.help));ae();})();
