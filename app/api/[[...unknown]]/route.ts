import { OPENAPI_PATH } from '@/app/_lib/links';
import { errorReply } from '@/app/api/_lib/errors';

function unknownRoute(request: Request): Response {
  const path = new URL(request.url).pathname.slice(0, 200);
  return errorReply(
    404,
    'unknown-route',
    `There is no route ${path}. ${OPENAPI_PATH} lists them all.`,
  );
}

export {
  unknownRoute as DELETE,
  unknownRoute as GET,
  unknownRoute as PATCH,
  unknownRoute as POST,
  unknownRoute as PUT,
};
