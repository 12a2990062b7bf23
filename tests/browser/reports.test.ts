import assert from 'node:assert/strict';
import {join} from 'node:path';
import {after, test} from 'node:test';
import {Page} from 'playwright-core';

import {domains, laneHas, Reports, shows} from './reports';

const reports = new Reports();
after(() => reports.close());

const morning = ['explain', join(domains, 'morning.htn'), '--task', 'morning'];
const hostile = '</script><!--<img src=x onerror=alert(1)>&amp; ` ${1} \u2028';
const elementCount = (page: Page) => page.locator('body *').count();

async function assertNoMarkupGotIn(page: Page): Promise<void> {
  assert.equal(await page.locator('img').count(), 0);
  assert.equal(await page.locator('script').count(), 2);
}

test('a plan with its choices', t => reports.check(t, [...morning, '--set', 'minutes_left=38', '--why-not', 'cook_rice'], 0, async page => {
  await shows(page, '#why-not', 'Every plan with it breaks require catch_the_train');
  await page.getByRole('button', {name: 'Collapse'}).click();
  assert.equal(await page.locator('#tree .row').count(), 5);
  await page.getByRole('button', {name: 'breakfast'}).click();
  await page.locator('#tree .row', {hasText: 'make_toast'}).click();
  await shows(page, '#state h2', 'State after step 2');
  await shows(page, '#state .changed', /bread\s*2 → 1/);
  await page.keyboard.press('ArrowDown');
  await shows(page, '#detail', 'minutes_left 33 → 23');
  await page.locator('#tree .row', {hasText: 'by toast'}).click();
  await shows(page, '#detail .item', /breakfast.skip.*loses on fallback levels/);
  await shows(page, '#state .row', /bread\s*2$/);
  await shows(page, '#preferences .row', /proper_meal.*\+3/);
  assert.ok(await laneHas(page, 'catch_the_train', 0.5, 'good'));
}));

test('no plan', t => reports.check(t, [...morning, '--set', 'minutes_left=7'], 1, async page => {
  await shows(page, '#blocker', 'require catch_the_train: always(minutes_left >= 0)');
  await shows(page, '#preferences .row', /catch_the_train.*broken/);
  assert.ok(await laneHas(page, 'catch_the_train', 0.9, 'bad'));
  assert.ok(!await laneHas(page, 'catch_the_train', 0.1, 'bad'));
}));

test('nothing but a precondition', t => reports.check(t, [...morning.slice(0, 3), 'cook_rice', '--set', 'rice=0'], 1, async page => {
  await shows(page, '#blocker', 'pre rice > 0 is false, with rice = 0');
  await shows(page, '#state .row', /rice\s*0/);
}));

const places = `
  type Actor placed
  object archer, wolf: Actor
  var self: Actor
  var cornered: bool
  query cover(t: Actor): vec3 {
    option { when cornered  from p in [position(self)] }
    option {
      from p in grid(position(self), 6, 1)
      where walkable(p) and not clear_line(p, position(t))
      score ramp(distance(p, position(t)), 12, 0) weight 2
      score p.z / 12
      take 3
      apart 2
    }
  }
  query named: string { from s in ["plain", ${JSON.stringify(hostile).replaceAll('\u2028', '')}] }
  primitive go(p: vec3) { cost path_length(position(self), p) }
  compound hide { pick p in cover(wolf)  pick s in named  do go(p) }`;
const yard = `
map: |
${[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12].map(row => row < 4 || row > 8 ? '  ...............' : '  .........#.....').join('\n')}
state: {self: archer, position: {archer: [5.5, 0, 5.5], wolf: [13.5, 0, 6.5]}}`;
const inYard = () => ['explain', reports.file('places.htn', places), '--state', reports.file('yard.yaml', yard)];

test('the queries of a plan', t => reports.check(t, [...inYard(), '--task', 'hide'], 0, async page => {
  await page.getByLabel('Query').selectOption('named');
  await shows(page, '#queries .row', '<img src=x');
  assert.equal(await page.locator('#queries svg').count(), 0);
  await assertNoMarkupGotIn(page);
  await page.getByLabel('Query').selectOption('cover(wolf)');
  await shows(page, '#queries .item', 'Option 1 is passed over: when cornered is false');
  await shows(page, '#queries .item', /hide picks .* which ranks 9.*With the first.*loses on cost/);
  await shows(page, '#queries .in-plan', '★');
}));

test('a query alone', t => reports.check(t, [...inYard(), '--query', 'cover(wolf)'], 0, async page => {
  const column = async (at: number) => (await page.locator(`#queries .row > :nth-child(${at})`).allTextContents()).map(Number).slice(0, 10);
  assert.deepEqual(await column(1), [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
  for (const sign of [-1, 1]) {
    await page.getByRole('button', {name: '#2'}).click();
    const scores = await column(4);
    assert.deepEqual(scores, [...scores].sort((a, b) => sign * (a - b)));
    assert.notEqual(scores[0], scores[9]);
  }
  assert.equal(await page.locator('#queries .scored, #queries .removed').count(), 113);
  assert.equal(await page.locator('#queries .taken').count(), 3);
  // The best and the worst differ in more than colour.
  const radius = async (text: string) => Number(await page.locator('#queries .scored', {hasText: text}).getAttribute('r'));
  assert.ok(await radius('rank 1,') > 2 * await radius(`rank ${await page.locator('#queries .scored').count()},`));
  await page.locator('#queries .scored', {hasText: 'rank 7,'}).click();
  await shows(page, '#queries .row.selected', /^7\[/);
}));

test('lists, loops and holders', t => {
  const source = reports.file('lists.htn', `
    resource forge
    var done: list<int>
    primitive file(n: int) { effect { push(done, n) } }
    compound job { method smith { hold forge }  method paperwork { fallback  do for i in 1..2 { file(i) } } }`);
  return reports.check(t, ['explain', source, '--task', 'job', '--set', 'forge.holders=1'], 0, async page => {
    await shows(page, '#detail .item', /hold forge finds no room.*forge has 1 holder/);
    assert.equal(await page.locator('#tree .row').count(), 3);
    await page.locator('#tree .row', {hasText: 'file(2)'}).click();
    await shows(page, '#state .changed', /done\s*\[1\] → \[1, 2\]/);
  });
});

test('ten thousand steps', t => {
  const source = reports.file('long.htn', `
    var left: int = 10000
    primitive tick { effect { left -= 1 } }
    compound countdown { method done { pre left == 0 }  method more { pre left > 0  do tick, countdown } }
    prefer no_round_numbers: before(tick, left % 1000 != 0)
    prefer halfway: sometime(left == 5000)`);
  return reports.check(t, ['explain', source, '--task', 'countdown', '--work-limit', '10000000'], 0, async page => {
    await shows(page, 'header', '10,000');
    await page.locator('#tree .list').press('End');
    await shows(page, '#tree .selected', 'by done');
    await page.getByRole('slider').fill('7001');
    await shows(page, '#state .changed', /left\s*3000 → 2999/);
    await shows(page, '#detail', 'no_round_numbers');
    await shows(page, '#tree .selected', '7001');
    assert.ok(await elementCount(page) < 1000);
  });
});

test('hostile and Japanese names', t => {
  const source = reports.file('names.htn', `
    var 台詞: string
    var __proto__: int
    primitive 叫ぶ(言葉: string) { effect { 台詞 = 言葉  __proto__ += 1 } }
    primitive ${'とても長い名前の'.repeat(12)} {}
    compound 威嚇する(言葉: string) {
      method 黙る { pre 台詞 == 言葉 }
      method 大声で { do 叫ぶ(言葉), ${'とても長い名前の'.repeat(12)} }
    }
    prefer 静かに: always(台詞 != "${hostile}")`);
  const args = ['explain', source, '--task', `威嚇する("${hostile}")`, '--why-not', '威嚇する.黙る'];
  return reports.check(t, args, 0, async page => {
    assert.equal(await page.locator('h1').textContent(), `威嚇する("${hostile}")`);
    await shows(page, '#why-not code', `言葉 = "${hostile}"`);
    await page.locator('#tree .row', {hasText: '叫ぶ'}).click();
    await shows(page, '#state .changed', hostile);
    await shows(page, '#state .changed', /__proto__\s*0 → 1/);
    await assertNoMarkupGotIn(page);
  });
});

test('a run with replans', t => {
  const combat = (name: string) => join(domains, 'combat', name);
  const args = ['run', combat('party.htn'), combat('orders.htn'), '--state', combat('clips.yaml'), '--scenario', combat('game.yaml'),
                '--scenario', combat('fight.yaml'), '--ticks', '120'];
  return reports.check(t, args, 0, async page => {
    await page.getByRole('combobox').selectOption('nob');
    await page.getByPlaceholder('Filter').fill('replan');
    await page.locator('#events .row').first().click();
    await shows(page, '#plan', /replan\s*Why: \w+/);
    await shows(page, '#plan li', '(player');
    await shows(page, '#scores .row', 'runs');
    await page.getByPlaceholder('Filter').fill('');
    await page.getByRole('slider').fill('34');
    await shows(page, '#events .row', 'the player turns round');
    await page.getByRole('button', {name: 'Scenario'}).click();
    assert.equal(await page.locator('#events .row', {hasText: 'the player turns round'}).count(), 0);
  });
});

test('a run of ten thousand actions with hostile names', t => {
  const source = reports.file('guard.htn', `
    var 警報: bool
    extern action 言う(言葉: string)
    goal 見回り { score 0.25  run repeat { 言う("${hostile}") } }
    goal 逃げる { score if 警報 then 0.75 else 0  run repeat { 言う("助けて") } }`);
  const scenario = reports.file('guard.json', JSON.stringify({
    actions: {'言う': {ticks: 1}},
    events: [{tick: 7499, note: hostile}, {tick: 7500, set: {'警報': true}}],
  }));
  return reports.check(t, ['run', source, '--scenario', scenario, '--ticks', '10000', '--work-limit', '1000'], 0, async page => {
    await shows(page, 'header', /10,000\s*actions/);
    assert.ok(await laneHas(page, '逃げる', 0.9, 'accent'));
    assert.ok(!await laneHas(page, '逃げる', 0.6, 'accent'));
    await page.getByRole('slider').fill('7500');
    for (let zooms = 0; zooms < 5; ++zooms) await page.getByRole('button', {name: 'Zoom in'}).click();
    await shows(page, '#scores .row', /逃げる\s*runs\s*0.75/);
    await shows(page, '#events .row', hostile);
    await assertNoMarkupGotIn(page);
    assert.ok(await elementCount(page) < 1000);
  });
});
