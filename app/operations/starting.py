"""What must be ready before the first request: the log, the database and the compiled engine."""

import logging
import warnings
from importlib.util import find_spec

from alembic.util import CommandError
from pydantic.warnings import UnsupportedFieldAttributeWarning
from sqlalchemy.exc import SQLAlchemyError

from app.context import Context
from app.errors import UnavailableError
from app.jobs.compiler import load_engine
from app.operations.logs import start_logging
from app.settings import Settings, StartError, check_setting_names, read_settings

log = logging.getLogger(__name__)


def prepare() -> Context:
    settings = read_settings()
    start_logging(settings.log_level)
    # FastAPI hides this false alarm while it adds a route, but our models are built only at their first use.
    warnings.filterwarnings("ignore", category=UnsupportedFieldAttributeWarning)
    check_setting_names()
    if settings.dask_scheduler and not find_spec("distributed"):
        raise StartError("WARROOM_DASK_SCHEDULER is set, but Dask is missing. Install warroom[dask].")
    context = _open(settings)
    load_engine()
    if settings.api_key is not None:
        log.info("Only callers with the API key have full rights")
    elif settings.open:
        log.warning("WARROOM_OPEN is set and there is no key: whoever can connect can list and delete all")
    else:
        log.info("There is no API key, so only callers on this machine have full rights")
    return context


def _open(settings: Settings) -> Context:
    try:
        context = Context.of(settings)
        context.db.migrate()
    except ModuleNotFoundError as error:
        raise StartError(f"{error}. For PostgreSQL, install warroom[postgres].") from None
    except (UnavailableError, SQLAlchemyError, CommandError, OSError, ValueError) as error:
        cause = getattr(error.__cause__, "orig", error)
        raise StartError(f"Cannot open the database (WARROOM_DATABASE_URL): {cause}") from None
    log.info("Using %s and %d threads", context.db, settings.threads)
    return context
