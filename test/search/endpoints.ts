// An endpoint file as teams write them: formats and examples only in prose, and not always in English.

const endpoint = (name: string, description: string, params: [string, string, string][]) => ({
  endpointId: name,
  name,
  description,
  url: `http://city.invalid/${name}`,
  params: params.map(([name, type, description]) => ({ name, type, description, required: name !== 'languageCode' })),
});

export const ENDPOINTS = [
  endpoint('flag_days', 'Loetleb riigi lipupäevad.', [
    ['countryCode', 'string', 'Riigi kood (nt EE, LV)'],
    ['validFrom', 'date', 'Alguskuupäev'],
    ['validTo', 'date', 'Lõppkuupäev'],
    ['languageCode', 'string', 'Vastuse keel (nt ET, EN)'],
  ]),
  endpoint('parking_fines', 'Lists the parking fines of a car.', [
    ['plate', 'string', 'Number plate, e.g. 123ABC'],
    ['year', 'integer', 'Year'],
  ]),
  endpoint('ferry_times', 'Tells when ferries sail.', [
    ['origin', 'string', 'Port of departure'],
    ['destination', 'string', 'Port of arrival'],
  ]),
  endpoint('water_usage', 'Показывает расходы воды за период.', [
    ['start', 'datetime', 'Начало'],
    ['end', 'datetime', 'Конец'],
  ]),
  endpoint('find_address', 'Finds a place on the map.', [['address', 'string', 'Street and town']]),
];
