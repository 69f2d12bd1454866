import { type DialectTable, entriesOf, fixedLabel, named, safeName } from './dialect';

/** The exporter's default format, with or without `lowercaseOutputName`. */
export const noRules: DialectTable = {
  dialect: 'no-rules',
  quoted: true,
  entries: entriesOf((bean) => {
    const { names } = named(safeName(bean.domain, bean.type, bean.attribute));
    return {
      names: [...new Set([...names, ...names.map((name) => name.toLowerCase())])],
      where: { ...fixedLabel(bean), ...(bean.name && { name: bean.name }) },
    };
  }),
};
