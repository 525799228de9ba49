import { ErrandChat } from './element.js';

// A site may load the script twice, and a second definition would throw.
if (!customElements.get('errand-chat')) customElements.define('errand-chat', ErrandChat);
