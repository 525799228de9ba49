// What tests and benchmarks share. Nothing here needs vitest.
//
//   const errand = await stage({ config: { limits: { maxTurns: 3 } } });
//   errand.model.when('Where is', calls('getOrder', { orderId: 'A-1001' }), says('It is packed.'));
//   const reply = await errand.chat().say('Where is A-1001?');
//   errand.shop.received('getOrder');
//   await errand.stop();
export { type ChatRequest, contentOf, type Move } from './chat-wire.js';
export { makeFolder } from './folder.js';
export { eventually, freePort, respond, serve } from './http.js';
export { calls, fails, type Model, says, startModel } from './model.js';
export { ROOT, testTemporal } from './prepare.js';
export { type Launched, launch } from './program.js';
export { MODEL_KEY, SHOP_TOKEN, type StageOptions, setting } from './setting.js';
export { type Shop, startShop } from './shop.js';
export { type Stage, stage, stageApart } from './stage.js';
