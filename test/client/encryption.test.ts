import { randomBytes } from 'node:crypto';
import { ApplicationFailure, defaultPayloadConverter } from '@temporalio/common';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { encryptionCodec } from '../../client/encryption.js';
import { failureConverter } from '../../client/failure-converter.js';
import { temporalSettings } from '../../client/temporal.js';
import { makeFolder } from '../support/index.js';

const newKey = () => randomBytes(32).toString('base64');
const secret = defaultPayloadConverter.toPayload({ text: 'My card is 4111' });

describe('the encryption codec', () => {
  it('gives back any value, and shows none of it', async () => {
    const codec = encryptionCodec(newKey());
    const roundTrip = fc.asyncProperty(fc.json(), async (json) => {
      const sealed = await codec.encode([defaultPayloadConverter.toPayload(`marker ${json}`)]);
      expect(Buffer.from(sealed[0].data).includes('marker')).toBe(false);
      expect(defaultPayloadConverter.fromPayload((await codec.decode(sealed))[0])).toBe(`marker ${json}`);
    });
    await fc.assert(roundTrip, { seed: 1 });
  });

  it('writes with the first key and reads with any', async () => {
    const [old, next] = [newKey(), newKey()];
    const rotated = encryptionCodec(`${next}, ${old}\n`);
    const [read] = await rotated.decode(await encryptionCodec(old).encode([secret]));
    expect(defaultPayloadConverter.fromPayload(read)).toEqual({ text: 'My card is 4111' });
    await expect(encryptionCodec(old).decode(await rotated.encode([secret]))).rejects.toThrow(/Add that key/);
  });

  it('passes a plain payload, and refuses a changed one', async () => {
    const codec = encryptionCodec(newKey());
    expect(await codec.decode([secret])).toEqual([secret]);
    const [sealed] = await codec.encode([secret]);
    sealed.data[20] ^= 1;
    await expect(codec.decode([sealed])).rejects.toThrow(/damaged/);
  });

  it.each(['hunter2', randomBytes(32).toString('hex'), `${newKey()},`])('refuses a key of another form', (key) => {
    expect(() => encryptionCodec(key)).toThrow(/32 bytes in base64/);
  });

  it("moves a failure's message to where it is encrypted", () => {
    const failure = failureConverter.errorToFailure(ApplicationFailure.retryable('card 4111'), defaultPayloadConverter);
    expect(`${failure.message} ${failure.stackTrace}`).not.toContain('4111');
    expect(defaultPayloadConverter.fromPayload(failure.encodedAttributes).message).toBe('card 4111');
  });
});

describe('Temporal settings', () => {
  const bytesOf = (text) => new TextEncoder().encode(text);

  it('reads a profile only when asked to, and lets variables win', () => {
    const toml = `[profile.default]
      address = "prod:7233"
      [profile.eu]
      address = "eu:7233"
      namespace = "shop"
      grpc_meta = { tenant = "north" }`;
    const files = { '.config/temporalio/temporal.toml': toml, 'broken.toml': '[profile.default]\napi_key = hunter2' };
    const { dir, remove } = makeFolder(files);
    onTestFinished(remove);
    const TEMPORAL_CONFIG_FILE = `${dir}/.config/temporalio/temporal.toml`;
    expect(temporalSettings({ HOME: dir }).address).toBe('127.0.0.1:7233');
    expect(temporalSettings({ TEMPORAL_CONFIG_FILE }).address).toBe('prod:7233');
    expect(
      temporalSettings({ TEMPORAL_CONFIG_FILE, TEMPORAL_PROFILE: 'eu', TEMPORAL_NAMESPACE: 'test' }),
    ).toMatchObject({
      address: 'eu:7233',
      namespace: 'test',
      metadata: { tenant: 'north' },
    });
    expect(() => temporalSettings({ TEMPORAL_CONFIG_FILE, TEMPORAL_PROFILE: 'us' })).toThrow(/'us' not found/);
    expect(() => temporalSettings({ TEMPORAL_CONFIG_FILE: `${dir}/absent.toml` })).toThrow(/does not exist/);
    expect(() => temporalSettings({ TEMPORAL_CONFIG_FILE: `${dir}/broken.toml` })).toThrow(/^(?!.*hunter2).*TOML/s);
  });

  it('reads TEMPORAL_TLS in any case, and only where no certificate or name is given', () => {
    expect(temporalSettings({ TEMPORAL_TLS: 'True' }).tls).toBeTruthy();
    expect(temporalSettings({ TEMPORAL_TLS: 'FALSE', TEMPORAL_API_KEY: 'key' }).tls).toBe(false);
    expect(temporalSettings({ TEMPORAL_TLS: '0', TEMPORAL_TLS_SERVER_NAME: 'a' }).tls).toEqual({
      serverNameOverride: 'a',
    });
  });

  it('treats an empty variable as unset', () => {
    expect(temporalSettings({ TEMPORAL_ADDRESS: '', TEMPORAL_API_KEY: '', ERRAND_ENCRYPTION_KEY: '' })).toEqual({
      address: '127.0.0.1:7233',
      namespace: 'default',
      taskQueue: 'errand',
    });
  });

  it('reads certificates from files or variables', () => {
    const { dir, remove } = makeFolder({ 'client.pem': 'certificate' });
    onTestFinished(remove);
    const { tls } = temporalSettings({
      TEMPORAL_TLS_CLIENT_CERT_PATH: `${dir}/client.pem`,
      TEMPORAL_TLS_CLIENT_KEY_DATA: 'key',
    });
    expect(tls).toEqual({ clientCertPair: { crt: bytesOf('certificate'), key: bytesOf('key') } });
  });

  it('names what is wrong with TLS', () => {
    expect(() => temporalSettings({ TEMPORAL_TLS_CLIENT_KEY_DATA: 'key' })).toThrow(/needs both/);
    expect(() => temporalSettings({ TEMPORAL_TLS_CLIENT_CERT_PATH: 'absent.pem' })).toThrow(/CLIENT_CERT_PATH/);
    expect(() => temporalSettings({ TEMPORAL_TLS: 'maybe' })).toThrow(/true or false/);
  });
});
