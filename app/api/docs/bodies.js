// A Swagger UI plugin: the request that is sent is the one that the form shows.

const JSON_TYPE = "application/json";

/** On a route that takes deal files, the query holds what JSON would, but for `wait`. */
function goesWithFile(system, pathMethod, parameter) {
  const takesFiles = system.specSelectors.specJson().hasIn(["paths", ...pathMethod, "requestBody", "content", "text/plain"]);
  return takesFiles && parameter.get("in") === "query" && parameter.get("name") !== "wait";
}

/** Left alone, Swagger UI keeps the body of one type and sends it as another. */
const startAfresh = (setType, system) => ({ value: type, pathMethod }) => {
  const before = system.oas3Selectors.requestContentType(...pathMethod);
  setType({ value: type, pathMethod });
  if (!before || before === type) return;
  const { oas3Actions, oas3Selectors, specActions, specSelectors } = system;
  const example = type.startsWith("multipart/") ? undefined : oas3Selectors.selectDefaultRequestBodyValue(...pathMethod);
  oas3Actions.setRequestBodyValue({ value: example, pathMethod });
  oas3Actions.setRetainRequestBodyValueFlag({ value: true, pathMethod });
  specActions.clearResponse(...pathMethod);
  specActions.clearRequest(...pathMethod);
  if (type !== JSON_TYPE) return;
  specSelectors.specJsonWithResolvedSubtrees().getIn(["paths", ...pathMethod, "parameters"], []).forEach((parameter) => {
    if (goesWithFile(system, pathMethod, parameter)) specActions.changeParamByIdentity(pathMethod, parameter, undefined);
  });
};

export const bodies = ({ React }) => ({
  statePlugins: { oas3: { wrapActions: { setRequestContentType: startAfresh } } },
  wrapComponents: {
    RequestBody: (Body) => (props) => React.createElement(Body, { ...props, key: props.contentType }),
    parameterRow: (Row, system) => (props) => {
      const isJson = (system.oas3Selectors.requestContentType(...props.pathMethod) ?? JSON_TYPE) === JSON_TYPE;
      return isJson && goesWithFile(system, props.pathMethod, props.rawParam) ? null : React.createElement(Row, props);
    },
  },
});
