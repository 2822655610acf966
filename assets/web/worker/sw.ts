import "./offline";
