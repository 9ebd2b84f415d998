// Injected into bundles. Nest and string-width each make an Intl object as they load, which costs 40 ms of start-up
// for something that most commands never use. These stand-ins make it on first use.
function lazy(name) {
  return function (...options) {
    let instance;
    const get = (_, member) => {
      instance ??= new Intl[name](...options);
      return instance[member].bind(instance);
    };
    return new Proxy({}, { get });
  };
}

const DateTimeFormat = /* @__PURE__ */ lazy('DateTimeFormat');
const Segmenter = /* @__PURE__ */ lazy('Segmenter');

export { DateTimeFormat as 'Intl.DateTimeFormat', Segmenter as 'Intl.Segmenter' };
