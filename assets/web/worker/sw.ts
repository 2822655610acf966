import "./offline";
import "./push";
