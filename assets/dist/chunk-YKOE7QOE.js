const{a:_a,b:_b,c:_c,d:_d,e:_e,f:_f,g:_g,h:_h,i:_i,j:_j,k:_k}=inPage["chunk-YKOE7QOE.js"];export{_a as a,_b as b,_c as c,_d as d,_e as e,_f as f,_g as g,_h as h,_i as i,_j as j,_k as k};
