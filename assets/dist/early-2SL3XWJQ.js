"use strict";(()=>{function t(){for(let o of document.querySelectorAll(".tab-script"))o.rel="modulepreload"}location.hash.startsWith("#/tabs/")&&t();})();
